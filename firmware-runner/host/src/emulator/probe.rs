//! What the two virtual probes have in common.

/// The methods of `DebugProbe` for a probe that has one wire protocol, and a field `speed_khz`.
macro_rules! probe_basics {
    ($protocol:path) => {
        fn get_name(&self) -> &str {
            "QEMU"
        }

        fn speed_khz(&self) -> u32 {
            self.speed_khz
        }

        fn set_speed(&mut self, speed_khz: u32) -> Result<u32, DebugProbeError> {
            self.speed_khz = speed_khz;
            Ok(speed_khz)
        }

        fn attach(&mut self) -> Result<(), DebugProbeError> {
            Ok(())
        }

        fn detach(&mut self) -> Result<(), probe_rs::Error> {
            Ok(())
        }

        fn select_protocol(&mut self, protocol: WireProtocol) -> Result<(), DebugProbeError> {
            match protocol {
                $protocol => Ok(()),
                other => Err(DebugProbeError::UnsupportedProtocol(other)),
            }
        }

        fn active_protocol(&self) -> Option<WireProtocol> {
            Some($protocol)
        }

        fn into_probe(self: Box<Self>) -> Box<dyn DebugProbe> {
            self
        }
    };
}

pub(super) use probe_basics;
