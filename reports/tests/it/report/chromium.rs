//! Drives a headless Chromium through the DevTools protocol, over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only there to end a hang; no test depends on how long anything takes.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    folder: TempDir,
    session: Option<Value>,
    calls: u64,
    pub events: Vec<Value>,
}

impl Chromium {
    /// Starts `$CHROMIUM`, or `chromium` from the path.
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let program = std::env::var_os("CHROMIUM").unwrap_or("chromium".into());
        // Chromium refuses to start as root with its sandbox on.
        let is_root = folder.path().metadata().unwrap().uid() == 0;
        // The protocol runs on descriptors 3 and 4, which only a shell can set without unsafe code.
        let mut process = Command::new("sh")
            .args(["-c", "exec \"$@\" 3<&0 4>&1 0</dev/null 1>&2", "sh"])
            .arg(program)
            .args([
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
            ])
            .args([
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
            ])
            .args(["--disable-dev-shm-usage", "--remote-debugging-pipe"])
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!(
                "--user-data-dir={}",
                folder.path().join("profile").display()
            ))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut messages = output.split(0).map_while(Result::ok);
            messages.try_for_each(|message| sender.send(serde_json::from_slice(&message).unwrap()))
        });

        let mut browser = Self {
            process,
            messages,
            folder,
            session: None,
            calls: 0,
            events: Vec::new(),
        };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let session = browser.call(
            "Target.attachToTarget",
            json!({ "targetId": target["targetId"], "flatten": true }),
        );
        browser.session = Some(session["sessionId"].clone());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    /// Opens `page` as a local file, in a window this wide.
    pub fn open(&mut self, page: &str, width: u32) {
        let path = self
            .folder
            .path()
            .join(format!("report-{}.html", self.calls));
        std::fs::write(&path, page).unwrap();
        let metrics =
            json!({ "width": width, "height": 900, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.events.clear();
        self.call(
            "Page.navigate",
            json!({ "url": format!("file://{}", path.display()) }),
        );
        while !self
            .events
            .iter()
            .any(|event| event["method"] == "Page.loadEventFired")
        {
            let event = self.receive();
            self.events.push(event);
        }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.send(method, params);
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// The value of a script, once it has settled if it is a promise.
    pub fn eval(&mut self, script: &str) -> Value {
        let params = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", params);
        assert!(reply["exceptionDetails"].is_null(), "{script}: {reply}");
        reply["result"]["value"].take()
    }

    /// Presses the mouse on an element this share of the way across it, moves `by` pixels right, and lets go.
    pub fn drag(&mut self, selector: &str, share: f64, by: f64) {
        let place = self.eval(&format!(
            "{{ const target = document.querySelector(`{selector}`); target.scrollIntoView({{ block: 'center' }});
                const box = target.getBoundingClientRect(); [box.x + box.width * {share}, box.y + box.height / 2] }}"
        ));
        for (kind, moved, buttons) in [
            ("mousePressed", 0.0, 1),
            ("mouseMoved", by, 1),
            ("mouseReleased", by, 0),
        ] {
            let x = place[0].as_f64().unwrap() + moved;
            let event = json!({ "type": kind, "x": x, "y": place[1], "button": "left", "buttons": buttons, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.drag(selector, 0.5, 0.0);
    }

    /// Whatever reached the console, threw, opened a dialog or asked for anything but the page.
    pub fn complaints(&mut self) -> Vec<Value> {
        self.eval("0");
        let is_complaint = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Runtime.consoleAPICalled"
            | "Runtime.exceptionThrown"
            | "Log.entryAdded"
            | "Page.javascriptDialogOpening" => true,
            "Network.requestWillBeSent" => {
                event["params"]["type"] != "Document"
                    && event["params"]["request"]["url"] != "data:,"
            }
            _ => false,
        };
        self.events.iter().filter(is_complaint).cloned().collect()
    }

    fn send(&mut self, method: &str, params: Value) {
        self.calls += 1;
        let mut message = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = session.clone();
        }
        // If Chromium is gone, the wait for the reply says why.
        let _ = self
            .process
            .stdin
            .as_ref()
            .unwrap()
            .write_all(format!("{message}\0").as_bytes());
    }

    fn receive(&mut self) -> Value {
        self.messages.recv_timeout(PATIENCE).unwrap_or_else(|error| {
            let log = std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
            panic!("Chromium does not answer ({error}). Install it, or set CHROMIUM to its path.\n{log}")
        })
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.session = None;
        self.send("Browser.close", json!({}));
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
