//! Keeps one board attached, with the right image in it.

use physlab_device::{
    Board, Connection, Device, DeviceError, Image, ImageCache, Job, MemoryPlan, Recipe,
};

use super::guests::Guests;
use super::needs::Needs;
use crate::base::error::Error;
use crate::base::terminal::{self, Terminal};
use crate::plan::OWN_ENGINE;
use crate::runner::SweepArgs;

enum Supply {
    Stock {
        memory: MemoryPlan,
        rust_target: Option<&'static str>,
    },
    Own(Image),
}

pub struct Station {
    pub board: Board,
    connection: Connection,
    supply: Supply,
    pub guests: Guests,
    terminal: Terminal,
    device: Option<Device>,
    /// The stock image that was last asked for, and the image itself if it could be built.
    stock: Option<(Recipe, Option<Image>)>,
    /// The game that was last measured, and its size.
    game: Option<(Recipe, u32)>,
}

impl Station {
    pub fn new(board: Board, sweep: &SweepArgs, terminal: Terminal) -> Result<Self, Error> {
        let args = &sweep.device;
        let rust_target = args.image.rust_target().or(board.rust_target());
        if let Some(rust_target) = rust_target {
            board.chip().check_rust_target(rust_target)?;
        }
        let supply = match &args.firmware {
            Some(path) => Supply::Own(Image::read(path)?),
            None => Supply::Stock {
                memory: board.memory_plan(args.image.from_ram)?,
                rust_target,
            },
        };

        Ok(Self {
            board,
            connection: args.connection(sweep.timeout),
            supply,
            guests: Guests::of(sweep)?,
            terminal,
            device: None,
            stock: None,
            game: None,
        })
    }

    pub fn is_stock(&self) -> bool {
        matches!(self.supply, Supply::Stock { .. })
    }

    /// The stock image that was last asked for.
    pub fn recipe(&self) -> Option<&Recipe> {
        self.stock.as_ref().map(|(recipe, _)| recipe)
    }

    /// The image that was last used.
    pub fn image(&self) -> Option<&Image> {
        match &self.supply {
            Supply::Stock { .. } => self.stock.as_ref()?.1.as_ref(),
            Supply::Own(image) => Some(image),
        }
    }

    /// The flash that the engine of the last stock image takes without the player.
    pub fn engine_flash_bytes(&mut self) -> Result<Option<u32>, DeviceError> {
        if let Some(bytes) = self.image().and_then(Image::guest_flash_bytes) {
            return Ok(Some(bytes));
        }
        let Some(game) = self.recipe().map(Recipe::game) else {
            return Ok(None);
        };
        if self.game.as_ref().is_none_or(|(known, _)| *known != game) {
            let cache = ImageCache::for_user()?.cancelled_by(self.connection.is_cancelled);
            let linked = cache.get(&game, || {
                self.terminal.say("linking the engine alone, to measure it")
            })?;
            self.game = Some((game, linked.flash_bytes()));
        }
        Ok(self.game.as_ref().map(|&(_, bytes)| bytes))
    }

    /// [`Guests::least`]. Until the chip is asked, it is taken to have an FPU, which makes less code.
    pub fn least_of_guest(&mut self, engine: &str) -> Result<Option<Needs>, DeviceError> {
        let Supply::Stock { rust_target, .. } = self.supply else {
            return Ok(None);
        };
        let chip = self.board.chip();
        let rust_target =
            (rust_target.or(chip.known_rust_target())).unwrap_or(chip.rust_target(true));
        (self.guests).least(
            engine,
            rust_target,
            self.connection.is_cancelled,
            self.terminal,
        )
    }

    /// Does `work` on the device, with an image loaded that can play `job` on `engine`.
    pub fn with_device<T>(
        &mut self,
        engine: &str,
        job: Job<'_>,
        work: impl FnOnce(&mut Device) -> Result<T, DeviceError>,
    ) -> Result<T, DeviceError> {
        let mut device = match self.device.take() {
            Some(device) => device,
            None => Device::attach(&self.board, self.connection.clone())?,
        };
        let outcome = self
            .load(&mut device, engine, job)
            .and_then(|()| work(&mut device));
        // A stand-in's code lies in RAM, where a guest that went wrong may have written.
        let is_spoilt = outcome.is_err() && engine != OWN_ENGINE && self.board.stand_in().is_some();
        // After these the next case attaches anew. Any other failure ends with the next reset.
        if !is_spoilt
            && !matches!(
                outcome,
                Err(DeviceError::ConnectionLost(_) | DeviceError::Load(_))
            )
        {
            self.device = Some(device);
        }
        outcome
    }

    fn load(&mut self, device: &mut Device, engine: &str, job: Job<'_>) -> Result<(), DeviceError> {
        let chip = self.board.chip();
        let image = match (&self.supply, &mut self.stock) {
            (Supply::Own(_), _) if engine != OWN_ENGINE => return Err(DeviceError::NoSuchLayout),
            (Supply::Own(image), _) => image,
            (
                Supply::Stock {
                    memory,
                    rust_target,
                },
                stock,
            ) => {
                let rust_target = rust_target.unwrap_or(chip.rust_target(device.has_fpu()?));
                let mut recipe = (self.board)
                    .recipe(memory.clone(), rust_target, &[job.layout])
                    .for_program(job.program);
                let is_cancelled = self.connection.is_cancelled;
                let guest = self
                    .guests
                    .compiled(engine, rust_target, is_cancelled, self.terminal);
                if let Some(guest) = guest.inspect_err(|_| *stock = None)? {
                    recipe = recipe.with_guest(guest, self.guests.stack_bytes);
                }
                stock.take_if(|(known, _)| *known != recipe);
                match stock.get_or_insert((recipe, None)) {
                    (_, Some(image)) => image,
                    (recipe, image) => image.insert(
                        ImageCache::for_user()?
                            .cancelled_by(is_cancelled)
                            .get(recipe, || self.terminal.say(format!("building {recipe}")))?,
                    ),
                }
            }
        };
        device.load(image, || match self.board.is_emulated() {
            true => self.terminal.say(format!(
                "overwriting the flash of the emulated {}",
                chip.name()
            )),
            false => terminal::warn(format!("overwriting the flash of the {}", chip.name())),
        })
    }
}
