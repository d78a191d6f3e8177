//! How long to wait before a request is tried again, and when to give up.

use std::thread;
use std::time::{Duration, Instant};

use super::client::Failure;

const PAUSES: [Duration; 3] =
    [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(2)];
/// The Hub counts requests over five minutes, and so asks for no longer a wait.
const LONGEST_PAUSE: Duration = Duration::from_secs(310);
const REPORT_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Retries {
    used: usize,
}

impl Retries {
    /// Fails unless another try is due. Meanwhile `report` is called, and may end the wait.
    pub(super) fn wait_after(
        &mut self,
        failure: Failure,
        mut report: impl FnMut() -> crate::Result<()>,
    ) -> Result<(), Failure> {
        let pause = match (&failure, PAUSES.get(self.used)) {
            (Failure::Transient(_), Some(&pause)) => pause,
            (&Failure::Postponed(_, pause), Some(_)) if pause <= LONGEST_PAUSE => pause,
            _ => return Err(failure),
        };
        self.used += 1;
        let end = Instant::now() + pause;
        while Instant::now() < end {
            report()?;
            thread::sleep(REPORT_INTERVAL);
        }
        Ok(())
    }
}
