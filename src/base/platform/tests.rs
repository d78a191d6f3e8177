use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};

use super::*;
use crate::base::bytes::Bytes;

#[test]
fn an_open_file_has_its_real_path_and_a_pipe_has_none() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Bären");
    let file = File::create(&path).unwrap();
    assert_eq!(path_of(&file), Some(fs::canonicalize(path).unwrap()));
    assert_eq!(path_of(io::pipe().unwrap().0).filter(|path| path.is_file()), None);
}

#[test]
fn a_mapped_file_is_replaced_and_nothing_stays_behind() {
    let folder = tempfile::tempdir().unwrap();
    let [new, old] = ["new", "old"].map(|name| folder.path().join(name));
    fs::write(&new, "later").unwrap();
    fs::write(&old, "earlier").unwrap();
    let mapped = Bytes::map(&old).unwrap();
    replace(&new, &old).unwrap();
    assert_eq!((&*mapped, &*fs::read(&old).unwrap()), (&b"earlier"[..], &b"later"[..]));
    drop(mapped);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(windows)]
#[test]
fn devices_are_known_by_name() {
    let is_one = |name| is_device(&std::path::absolute(name).unwrap());
    assert!(["NUL", "con", r"\\.\pipe\scores"].into_iter().all(is_one));
    assert!(!["null", r"\\.\C:\scores", r"\\server\share\scores"].into_iter().any(is_one));
}

#[test]
fn dropping_a_group_ends_what_its_program_started() {
    // A shell starts another, which speaks and then waits for input.
    let (shell, arguments): (_, &[_]) = if cfg!(windows) {
        ("cmd", &["/c", "cmd /k echo started"])
    } else {
        ("sh", &["-c", "sh -c 'echo started; read line'; exit"])
    };
    let ((input, _kept_open), (output, writer)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let mut command = Command::new(shell);
    command.args(arguments).stdin(input).stdout(writer).stderr(Stdio::null());
    let group = ProcessGroup::start(command).unwrap();
    let mut output = BufReader::new(output);
    assert!((&mut output).lines().any(|line| line.unwrap().contains("started")));

    drop(group);
    // The output ends only when nobody is left to write to it.
    let (ended, has_ended) = std::sync::mpsc::channel();
    std::thread::spawn(move || ended.send(io::copy(&mut output, &mut io::sink()).is_ok()));
    assert_eq!(has_ended.recv_timeout(std::time::Duration::from_secs(60)), Ok(true));
}
