//! `physlab view`.

mod args;
mod page;
mod play;
mod watch;

pub use self::args::ViewArgs;
use self::page::Page;
use self::play::play;
use crate::base::error::{Error, Exit};
use crate::base::interrupt;
use crate::base::terminal::Terminal;
use crate::runner::Engines;

pub fn run(args: &ViewArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    interrupt::watch();
    let page = Page::new(args)?;
    if args.watch {
        return watch::run(args, engines, &page, terminal);
    }
    let played = play(args, engines)?;
    page.write(&played.view)?;
    page.announce(&played.view, terminal)?;
    if args.open {
        page.open();
    }
    Ok(played.exit)
}
