//! Starts a browser with a profile of its own. Nothing else depends on which browser it is.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{env, io, thread};

use serde_json::{Value, json};

use crate::common::Scratch;

#[derive(Clone, Copy, PartialEq)]
pub enum Colours {
    Usual,
    HighContrast,
}

/// A process that serves WebDriver BiDi on this machine.
pub struct Server {
    pub process: Child,
    pub port: u16,
    /// What a session must ask for.
    pub capabilities: Value,
}

pub fn launch(scratch: &Scratch, colours: Colours) -> Server {
    match env::var("REALRANK_BROWSER").as_deref() {
        Err(_) | Ok("chromium") => chromium(scratch, colours),
        Ok("firefox") => firefox(scratch, colours),
        Ok(other) => panic!("REALRANK_BROWSER is {other}, not chromium or firefox"),
    }
}

fn chromium(scratch: &Scratch, colours: Colours) -> Server {
    let profile = format!("--user-data-dir={}", scratch.path("profile"));
    let mut flags = vec![
        "--headless",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-smooth-scrolling",
        "--disable-sync",
        "--no-first-run",
        &profile,
    ];
    flags.extend(is_root().then_some("--no-sandbox"));
    flags.extend((colours == Colours::HighContrast).then_some("--force-high-contrast"));
    let capabilities = json!({"goog:chromeOptions": {"args": flags}});
    let mut command = Command::new("chromedriver");
    serve(command.arg("--port=0"), "started successfully on port ", capabilities, scratch)
}

fn firefox(scratch: &Scratch, colours: Colours) -> Server {
    let preferences = [
        (
            "browser.display.document_color_use",
            json!(1 + u8::from(colours == Colours::HighContrast)),
        ),
        ("general.smoothScroll", json!(false)),
        // These two keep it off the network.
        ("network.dns.disabled", json!(true)),
        ("network.proxy.type", json!(0)),
        // Spare processes only slow the start.
        ("dom.ipc.processPrelaunch.enabled", json!(false)),
    ];
    let lines = preferences.map(|(name, value)| format!("user_pref({name:?}, {value});\n"));
    scratch.write("profile/user.js", lines.concat());
    let mut command = Command::new("firefox-esr");
    command.args(["--headless", "--no-remote", "--remote-debugging-port=0"]);
    command.args(["--profile", &scratch.path("profile")]);
    serve(&mut command, "listening on ws://127.0.0.1:", json!({}), scratch)
}

/// Runs `command` until it prints its port after `announcement`.
fn serve(
    command: &mut Command,
    announcement: &str,
    capabilities: Value,
    scratch: &Scratch,
) -> Server {
    let (output, writer) = io::pipe().unwrap();
    command.envs(["HOME", "TMPDIR"].map(|name| (name, scratch.path(""))));
    command.env("LC_ALL", "C.UTF-8");
    command.stdout(writer.try_clone().unwrap()).stderr(writer);
    let process = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    // Or the pipe would stay open after a process that fails.
    command.stdout(Stdio::null()).stderr(Stdio::null());

    let (mut output, mut printed) = (BufReader::new(output), String::new());
    while !printed.contains(announcement) {
        assert!(output.read_line(&mut printed).unwrap() > 0, "{command:?} ended: {printed}");
    }
    let (_, port) = printed.split_once(announcement).unwrap();
    let port = port.trim_end().trim_end_matches('.').parse().unwrap();
    thread::spawn(move || io::copy(&mut output, &mut io::sink()));
    Server { process, port, capabilities }
}

/// Chromium's sandbox refuses root.
fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n")
}
