//! A stand-in for the Hugging Face Hub on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

use xxhash_rust::xxh3::xxh3_64;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

pub struct MockHub {
    pub address: String,
    requests: Receiver<String>,
}

impl MockHub {
    /// Serves the files in `root/OWNER/NAME` as the model `OWNER/NAME`.
    pub fn serve(root: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let (log, requests) = channel();
        std::thread::spawn(move || {
            listener.incoming().for_each(|stream| answer(stream.unwrap(), &root, &log));
        });
        Self { address, requests }
    }

    /// The requests since the last call, such as `GET config.json`.
    pub fn requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }
}

fn answer(mut stream: TcpStream, root: &Path, log: &Sender<String>) {
    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let parts: Vec<&str> = head[0].split([' ', '/']).collect();
    let [method, "", owner, name, "resolve", _revision, file, ..] = parts[..] else {
        panic!("unexpected request {}", head[0]);
    };
    log.send(format!("{method} {file}")).unwrap();
    let (status, body) = match std::fs::read(root.join(owner).join(name).join(file)) {
        Ok(body) => ("200 OK", body),
        Err(_) => ("404 Not Found", Vec::new()),
    };
    let (tag, length) = (xxh3_64(&body), body.len());
    let reply = format!(
        "HTTP/1.1 {status}\r\nETag: \"{tag:x}\"\r\nX-Repo-Commit: {COMMIT}\r\n\
         Content-Length: {length}\r\nConnection: close\r\n\r\n"
    );
    stream.write_all(reply.as_bytes()).unwrap();
    if method == "GET" {
        stream.write_all(&body).unwrap();
    }
}
