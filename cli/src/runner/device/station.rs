//! Keeps one board attached, with the right image in it.

use physlab_device::{
    Board, Connection, Device, DeviceError, Image, ImageCache, Job, MemoryPlan, Recipe,
};

use crate::base::terminal::{self, Terminal};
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
    terminal: Terminal,
    device: Option<Device>,
    /// The stock image that was last asked for.
    stock: Option<(Recipe, Image)>,
}

impl Station {
    pub fn new(board: Board, sweep: &SweepArgs, terminal: Terminal) -> Result<Self, DeviceError> {
        let args = &sweep.device;
        let supply = match &args.firmware {
            Some(path) => Supply::Own(Image::read(path)?),
            None => Supply::Stock {
                memory: MemoryPlan::new(board.chip(), args.image.from_ram)?,
                rust_target: args.image.rust_target(),
            },
        };

        Ok(Self {
            board,
            connection: args.connection(sweep.timeout),
            supply,
            terminal,
            device: None,
            stock: None,
        })
    }

    /// Where a stock image lies; `None` for a user's own.
    pub fn stock_memory(&self) -> Option<&MemoryPlan> {
        match &self.supply {
            Supply::Stock { memory, .. } => Some(memory),
            Supply::Own(_) => None,
        }
    }

    /// The image that was last used.
    pub fn image(&self) -> Option<&Image> {
        match &self.supply {
            Supply::Stock { .. } => self.stock.as_ref().map(|(_, image)| image),
            Supply::Own(image) => Some(image),
        }
    }

    /// Does `work` on the device, with an image loaded that can play `job`.
    pub fn with_device<T>(
        &mut self,
        job: Job<'_>,
        work: impl FnOnce(&mut Device) -> Result<T, DeviceError>,
    ) -> Result<T, DeviceError> {
        let mut device = match self.device.take() {
            Some(device) => device,
            None => Device::attach(&self.board, self.connection.clone())?,
        };
        let outcome = self.load(&mut device, job).and_then(|()| work(&mut device));
        // After these the next case attaches anew. Any other failure ends with the next reset.
        if !matches!(
            outcome,
            Err(DeviceError::ConnectionLost(_) | DeviceError::Load(_))
        ) {
            self.device = Some(device);
        }
        outcome
    }

    fn load(&mut self, device: &mut Device, job: Job<'_>) -> Result<(), DeviceError> {
        let chip = self.board.chip();
        let image = match (&self.supply, &mut self.stock) {
            (Supply::Own(image), _) => image,

            (
                Supply::Stock {
                    memory,
                    rust_target,
                },
                stock,
            ) => {
                let rust_target = rust_target.unwrap_or(chip.rust_target(device.has_fpu()?));
                let recipe = Recipe::new(chip, memory.clone(), rust_target, &[job.layout])
                    .with_snapshots(job.program.reloads());
                let image = match stock.take() {
                    Some((known, image)) if known == recipe => image,
                    _ => ImageCache::for_user()?
                        .get(&recipe, || self.terminal.say(format!("building {recipe}")))?,
                };
                &stock.insert((recipe, image)).1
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
