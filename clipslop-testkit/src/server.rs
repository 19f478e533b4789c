//! An HTTP/1.1 server on a loopback port of its own, which records requests and answers them from a script.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use crate::reply::{Reply, Step};

const CALL_PATHS: [&str; 3] = ["/messages", "/chat/completions", "/api/chat"];
/// Only a failing test ever waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// It stops listening when dropped.
pub struct Server {
    address: SocketAddr,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    script: VecDeque<Reply>,
    routes: BTreeMap<String, Reply>,
    requests: Vec<Request>,
    holds: usize,
    resumes: usize,
    closed_connections: usize,
    is_stopped: bool,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    /// With its query. A request that takes this server for a proxy has a whole URL here.
    pub path: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: String,
    /// Connections are numbered from 0 as they arrive.
    pub connection: usize,
}

impl Server {
    /// Model calls get the replies in order, and the last one from then on. Anything else gets a 404, unless
    /// [`Server::route`] names it.
    pub fn start(replies: impl IntoIterator<Item = Reply>) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let server = Self { address: listener.local_addr().unwrap(), shared: Arc::default() };
        server.shared.update(|state| state.script.extend(replies));
        let shared = server.shared.clone();
        thread::spawn(move || {
            for (connection, stream) in listener.incoming().flatten().enumerate() {
                if shared.lock().is_stopped {
                    break;
                }
                let shared = shared.clone();
                thread::spawn(move || {
                    // An error here is a client that hung up.
                    let _ = serve(&stream, connection, &shared);
                    shared.update(|state| state.closed_connections += 1);
                });
            }
        });
        server
    }

    /// Gives every request for `path` this reply.
    pub fn route(self, path: &str, reply: Reply) -> Self {
        self.shared.update(|state| state.routes.insert(path.to_owned(), reply));
        self
    }

    /// `http://127.0.0.1:PORT`
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.shared.lock().requests.clone()
    }

    /// The requests that sent a model something to answer.
    pub fn calls(&self) -> Vec<Request> {
        self.requests().into_iter().filter(Request::is_call).collect()
    }

    /// How many times a reply has come to a [`Reply::hold`].
    pub fn holds(&self) -> usize {
        self.shared.lock().holds
    }

    /// Lets one [`Reply::hold`] go on, now or when it is reached.
    pub fn resume(&self) {
        self.shared.update(|state| state.resumes += 1);
    }

    pub fn closed_connections(&self) -> usize {
        self.shared.lock().closed_connections
    }

    /// Blocks until `count` model calls have arrived.
    pub fn wait_for_calls(&self, count: usize) {
        let have_arrived = |state: &State| state.requests.iter().filter(|request| request.is_call()).count() >= count;
        assert!(self.shared.wait_until(have_arrived), "{count} model calls did not arrive");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.update(|state| state.is_stopped = true);
        // The listener notices only when a connection wakes it.
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    fn wait_until(&self, holds: impl Fn(&State) -> bool) -> bool {
        !self.changed.wait_timeout_while(self.lock(), PATIENCE, |state| !holds(state)).unwrap().1.timed_out()
    }
}

impl State {
    fn reply_to(&mut self, request: Request) -> Reply {
        let reply = match self.routes.get(&request.path) {
            Some(reply) => Some(reply.clone()),
            None if !request.is_call() => None,
            None if self.script.len() > 1 => self.script.pop_front(),
            None => self.script.front().cloned(),
        };
        self.requests.push(request);
        reply.unwrap_or_else(|| Reply::status(404))
    }
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    /// Null when the body is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    /// The text of the last message, in any wire format.
    pub fn user_text(&self) -> String {
        let body = self.json();
        let content = body["messages"].as_array().and_then(|messages| messages.last()).map(|last| &last["content"]);
        match content {
            Some(Value::Array(blocks)) => blocks.iter().filter_map(|block| block["text"].as_str()).collect(),
            other => other.and_then(Value::as_str).unwrap_or_default().to_owned(),
        }
    }

    /// Ollama's preload goes to the same path, with no messages.
    fn is_call(&self) -> bool {
        let path = self.path.split('?').next().unwrap_or_default();
        CALL_PATHS.iter().any(|end| path.ends_with(end)) && self.json()["messages"].get(0).is_some()
    }
}

fn serve(stream: &TcpStream, connection: usize, shared: &Shared) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let request = read_request(&mut reader, connection)?;
        let has_body = request.method != "HEAD";
        let reply = shared.update(|state| state.reply_to(request));
        write_reply(stream, &reply, has_body, shared)?;
    }
}

fn read_request(reader: &mut impl BufRead, connection: usize) -> io::Result<Request> {
    let mut lines = reader.lines();
    let first_line = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let mut words = first_line.split(' ').map(str::to_owned);
    let (method, path) = words.next().zip(words.next()).ok_or(io::ErrorKind::InvalidData)?;
    let mut headers = BTreeMap::new();
    while let Some((name, value)) = lines.next().transpose()?.unwrap_or_default().split_once(':') {
        headers.insert(name.to_lowercase(), value.trim().to_owned());
    }
    let length = headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
    let body = io::read_to_string(reader.take(length))?;
    Ok(Request { method, path, headers, body, connection })
}

fn write_reply(mut stream: &TcpStream, reply: &Reply, has_body: bool, shared: &Shared) -> io::Result<()> {
    if let Some(status) = reply.status {
        let headers: String = reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {status} Scripted\r\ntransfer-encoding: chunked\r\n{headers}\r\n");
        stream.write_all(head.as_bytes())?;
    }
    if !has_body {
        return Ok(());
    }
    for step in &reply.steps {
        match step {
            // An empty chunk would end the body.
            Step::Send(bytes) if bytes.is_empty() => {}
            Step::Send(bytes) => write_chunk(stream, bytes)?,
            Step::SendForever(bytes) => loop {
                write_chunk(stream, bytes)?;
            },
            Step::Hold => {
                let earlier = shared.update(|state| {
                    state.holds += 1;
                    state.holds - 1
                });
                shared.wait_until(|state| state.resumes > earlier || state.is_stopped);
            }
            Step::Stall => {
                io::copy(&mut stream, &mut io::sink())?;
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            Step::HangUp => return Err(io::ErrorKind::ConnectionAborted.into()),
        }
    }
    write_chunk(stream, &[])
}

fn write_chunk(mut stream: &TcpStream, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(&[format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat())
}

/// A loopback port that refuses connections. It is the near end of a connection of our own, so while this value
/// lives no other test's server is given it.
pub struct ClosedPort {
    near_end: TcpStream,
    _far_end: TcpListener,
}

impl ClosedPort {
    pub fn reserve() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        Self { near_end: TcpStream::connect(listener.local_addr().unwrap()).unwrap(), _far_end: listener }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.near_end.local_addr().unwrap())
    }
}
