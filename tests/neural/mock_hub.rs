//! A stand-in for the Hugging Face Hub on the loopback interface.
//!
//! Like the Hub, it redirects a request for weights to a store at another address, and any other
//! request to another path of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{mem, thread};

use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};

pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
/// All name that commit.
const REVISIONS: [&str; 4] = ["main", "v1.0", "refs%2Fpr%2F2", COMMIT];

/// A way in which a GET goes wrong after a good HEAD.
#[derive(Clone, Copy)]
pub enum Fault {
    /// A web page with this status.
    Status(u16),
    /// 429, with a wait of so many seconds.
    RetryAfter(u32),
    ChangedByte,
    CutAfter(usize),
    Endless,
    /// The body never comes.
    Stall,
    IgnoredRange,
}

pub struct MockHub {
    pub address: String,
    server: Arc<Server>,
}

struct Server {
    root: PathBuf,
    store_address: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    requests: Vec<String>,
    authorizations: BTreeSet<String>,
    faults: BTreeMap<String, Vec<Fault>>,
    etag_prefix: &'static str,
}

impl MockHub {
    /// Serves the files in `root/OWNER/NAME` as the model `OWNER/NAME`.
    pub fn serve(root: PathBuf) -> Self {
        let [hub, store] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [address, store_address] =
            [&hub, &store].map(|listener| format!("http://{}", listener.local_addr().unwrap()));
        let server = Arc::new(Server { root, store_address, state: Mutex::default() });
        for (host, listener) in [("hub", hub), ("store", store)] {
            let server = server.clone();
            thread::spawn(move || {
                for stream in listener.incoming() {
                    let server = server.clone();
                    thread::spawn(move || server.answer(host, stream?));
                }
            });
        }
        Self { address, server }
    }

    /// The requests since the last call, such as `GET config.json`, without their redirects.
    pub fn requests(&self) -> Vec<String> {
        mem::take(&mut self.server.state.lock().unwrap().requests)
    }

    /// Each distinct `Authorization` header, after who received it: `hub` or `store`.
    pub fn authorizations(&self) -> Vec<String> {
        self.server.state.lock().unwrap().authorizations.iter().cloned().collect()
    }

    /// The next GETs of `file` meet these faults in turn.
    pub fn spoil(&self, file: &str, faults: Vec<Fault>) {
        self.server.state.lock().unwrap().faults.insert(file.to_owned(), faults);
    }

    pub fn prefix_etags(&self, prefix: &'static str) {
        self.server.state.lock().unwrap().etag_prefix = prefix;
    }
}

pub fn etag(file: &str, contents: &[u8]) -> String {
    let hash = if is_in_lfs(file) {
        digest(&SHA256, contents)
    } else {
        let header = format!("blob {}\0", contents.len());
        digest(&SHA1_FOR_LEGACY_USE_ONLY, &[header.as_bytes(), contents].concat())
    };
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

fn is_in_lfs(file: &str) -> bool {
    file.ends_with(".safetensors")
}

impl Server {
    fn answer(&self, host: &str, mut stream: TcpStream) -> io::Result<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let parts: Vec<&str> = head[0].split([' ', '/']).collect();
        let [method, "", owner, name, route, revision, file, ..] = parts[..] else {
            panic!("unexpected request {}", head[0]);
        };
        let header = |prefix| head.iter().find_map(|line| line.strip_prefix(prefix));
        let offset = header("range: bytes=").map(|range| range.trim_end_matches('-'));

        let mut state = self.state.lock().unwrap();
        state.authorizations.extend(header("authorization: ").map(|it| format!("{host}: {it}")));
        if route == "resolve" {
            let from = offset.map(|offset| format!(" from {offset}")).unwrap_or_default();
            state.requests.push(format!("{method} {file}{from}"));
        }
        let contents = std::fs::read(self.root.join(owner).join(name).join(file)).ok();
        let Some(contents) = contents.filter(|_| REVISIONS.contains(&revision)) else {
            return write_head(&mut stream, 404, "", 0);
        };
        if route == "resolve" {
            let etag = format!("{}{}", state.etag_prefix, etag(file, &contents));
            let path = format!("/{owner}/{name}/contents/{COMMIT}/{file}");
            let mut headers = format!("X-Repo-Commit: {COMMIT}\r\nX-Linked-Etag: \"{etag}\"\r\n");
            if is_in_lfs(file) {
                headers += &format!("X-Linked-Size: {}\r\n", contents.len());
                headers += &format!("Location: {}{path}\r\n", self.store_address);
            } else {
                headers += &format!("Location: {path}\r\n");
            }
            return write_head(&mut stream, 302, &headers, 0);
        }
        if method == "HEAD" {
            return write_head(&mut stream, 200, "ETag: \"of-no-use\"\r\n", contents.len());
        }
        let faults = state.faults.get_mut(file).filter(|faults| !faults.is_empty());
        let fault = faults.map(|faults| faults.remove(0));
        drop(state);
        send(&mut stream, contents, offset.map(|offset| offset.parse().unwrap()), fault)
    }
}

fn send(
    stream: &mut TcpStream,
    contents: Vec<u8>,
    offset: Option<usize>,
    fault: Option<Fault>,
) -> io::Result<()> {
    if let Some(Fault::RetryAfter(seconds)) = fault {
        return write_head(stream, 429, &format!("Retry-After: {seconds}\r\n"), 0);
    }
    let (status, mut body) = match (fault, offset) {
        (Some(Fault::Status(status)), _) => (status, b"<html>Sorry</html>".to_vec()),
        (Some(Fault::IgnoredRange), _) | (_, None) => (200, contents),
        (_, Some(offset)) => (206, contents[offset..].to_vec()),
    };
    let is_endless = matches!(fault, Some(Fault::Endless));
    write_head(stream, status, "", if is_endless { 1 << 60 } else { body.len() })?;
    match fault {
        Some(Fault::ChangedByte) => *body.last_mut().unwrap() ^= 1,
        Some(Fault::CutAfter(length)) => body.truncate(length),
        Some(Fault::Endless) => return io::copy(&mut io::repeat(0), stream).map(drop),
        // Returns when the client hangs up.
        Some(Fault::Stall) => return stream.read(&mut [0]).map(drop),
        _ => {}
    }
    stream.write_all(&body)
}

fn write_head(stream: &mut TcpStream, status: u16, headers: &str, length: usize) -> io::Result<()> {
    let head = format!(
        "HTTP/1.1 {status} Mock\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n"
    );
    stream.write_all(head.as_bytes())
}
