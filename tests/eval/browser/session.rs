//! Commands and events of WebDriver BiDi, the protocol that both browsers speak.

use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::WebSocket;

use super::launch::Server;

/// Ends a wait for an event that never comes.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Session {
    process: Child,
    socket: WebSocket<TcpStream>,
    /// What has come and not been asked for yet.
    unread: Vec<Value>,
    last_id: u64,
}

impl Session {
    pub fn start(Server { process, port, mut capabilities }: Server) -> Self {
        let stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let address = format!("ws://127.0.0.1:{port}/session");
        let (socket, _) = tungstenite::client(address, stream).unwrap();
        let mut session = Self { process, socket, unread: Vec::new(), last_id: 0 };
        capabilities["unhandledPromptBehavior"] =
            json!({"default": "ignore", "beforeUnload": "ignore"});
        session.call("session.new", json!({"capabilities": {"alwaysMatch": capabilities}}));
        session.call("session.subscribe", json!({"events": ["browsingContext", "log"]}));
        session
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let mut reply = self.wait_for(|message| message["id"] == id);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    /// Gives a command without waiting for its reply, and returns the reply's id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let command = json!({"id": self.last_id, "method": method, "params": params});
        // A browser that has died is reported by the next read.
        let _ = self.socket.send(command.to_string().into());
        self.last_id
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(index) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(index);
            }
            let text = self.socket.read().expect("the browser answers").into_text().unwrap();
            let message: Value = serde_json::from_str(&text).unwrap();
            assert!(message["params"]["type"] != "javascript", "the page failed: {message}");
            self.unread.push(message);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.send("browser.close", json!({}));
        while self.socket.read().is_ok() {}
        // Chromium's driver outlives its browser.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
