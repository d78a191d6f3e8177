//! A program that answers one line at a time, and that may hang or die at any point.

use std::fs::File;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Seek, SeekFrom, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::base::limits::MAX_ITEM_BYTES;
use crate::base::platform::ProcessGroup;
use crate::{Result, Stop};

const STOP_INTERVAL: Duration = Duration::from_millis(50);
const MESSAGE_BYTES: u64 = 1 << 16;

/// What came back. After anything but a whole answer, the process is of no more use.
pub(super) enum Reply {
    Whole(Vec<u8>),
    Ended,
    TooLong,
    TooLate,
}

/// Dropping it ends the program. So does the end of the thread that started it, on Linux.
pub(super) struct Process {
    /// A group, since the program may be a script that starts the real one.
    program: Option<ProcessGroup>,
    /// Kept open, so that writing to a program that has died raises no SIGPIPE in the host.
    input: Option<PipeReader>,
    /// Its standard error. Unlike a pipe, a file has all that was said before an answer came.
    messages: File,
    requests: Option<Sender<String>>,
    replies: Receiver<Reply>,
    talker: Option<JoinHandle<()>>,
}

impl Process {
    /// `is_whole` says whether the lines so far are an answer.
    pub(super) fn start(
        mut command: Command,
        messages: File,
        is_whole: fn(&[u8]) -> bool,
    ) -> io::Result<Self> {
        let ((input, mut to_program), (from_program, output)) = (io::pipe()?, io::pipe()?);
        command.stdin(input.try_clone()?).stdout(output).stderr(messages.try_clone()?);
        // The command goes, or its end of the output would hide the program's death.
        let program = Some(ProcessGroup::start(command)?);
        let ((requests, asked), (answered, replies)) = (channel::<String>(), channel());
        let (input, requests) = (Some(input), Some(requests));
        let mut process = Self { program, input, messages, requests, replies, talker: None };
        let mut from_program = BufReader::with_capacity(1 << 16, from_program);
        process.talker = Some(thread::Builder::new().spawn(move || {
            for line in asked {
                // If the program has gone, the reading shows it.
                let _ = to_program.write_all(line.as_bytes());
                let _ = answered.send(read_reply(&mut from_program, is_whole));
            }
        })?);
        Ok(process)
    }

    /// `line` has no line break.
    pub(super) fn ask(&self, line: &str, patience: Duration, stop: &Stop) -> Result<Reply> {
        if let Some(requests) = &self.requests {
            let _ = requests.send(format!("{line}\n"));
        }
        let deadline = Instant::now() + patience;
        loop {
            stop.check()?;
            match self.replies.recv_timeout(STOP_INTERVAL) {
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Disconnected) => return Ok(Reply::Ended),
                Err(_) if Instant::now() > deadline => return Ok(Reply::TooLate),
                Err(_) => {}
            }
        }
    }

    /// The end of what it has written to standard error since the last call.
    pub(super) fn take_messages(&self) -> Result<String> {
        let (mut file, mut bytes) = (&self.messages, Vec::new());
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MESSAGE_BYTES)))?;
        file.take(MESSAGE_BYTES).read_to_end(&mut bytes)?;
        // The program writes at the same position.
        file.rewind()?;
        file.set_len(0)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.program = None;
        (self.requests, self.input) = (None, None);
        // Only a descendant that got away could keep the thread reading, and it is not waited for.
        let mut next = std::iter::repeat_with(|| self.replies.recv_timeout(Duration::from_secs(1)));
        if next.find_map(Result::err) == Some(RecvTimeoutError::Disconnected) {
            let _ = self.talker.take().map(JoinHandle::join);
        }
    }
}

fn read_reply(output: &mut impl BufRead, is_whole: fn(&[u8]) -> bool) -> Reply {
    let (mut output, mut answer) = (output.take(MAX_ITEM_BYTES as u64), Vec::new());
    while !is_whole(&answer) {
        if !output.read_until(b'\n', &mut answer).is_ok_and(|length| length > 0) {
            return if output.limit() == 0 { Reply::TooLong } else { Reply::Ended };
        }
    }
    Reply::Whole(answer)
}
