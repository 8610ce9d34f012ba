//! The two requests that a file takes: HEAD for its commit and ETag, then GET.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use http::StatusCode;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sha2::{Digest, Sha256};
use ureq::{AgentBuilder, OrAnyStatus, RequestUrl, Response};

use super::proxy::proxy_for;
use super::retry::{Backoff, Failure, asked_wait};
use super::{home, is_on, setting};
use crate::error::{Error, Result};

/// A mirror may stay silent while it fetches a large file itself.
const READ_TIMEOUT: Duration = Duration::from_secs(300);
const REDIRECT_LIMIT: u32 = 10;

pub struct Client {
    endpoint: String,
    name: String,
    token: Option<String>,
    was_reached: Cell<bool>,
}

/// A file on the hub.
pub struct Remote {
    pub commit: String,
    pub etag: String,
    url: String,
    size: Option<u64>,
}

pub enum Lookup {
    Found(Remote),
    /// The hub says that this commit has no such file, which will never change.
    AbsentFrom(String),
    /// Any other 404, which may as well come from a proxy or a mirror that is behind.
    NotFound,
}

impl Client {
    pub fn new(name: &str) -> Self {
        let endpoint = setting("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        let token_path = setting("HF_TOKEN_PATH").map_or_else(|| home().join("token"), PathBuf::from);
        let token = setting("HF_TOKEN").or_else(|| fs::read_to_string(token_path).ok());
        let token = token.map(|token| token.trim().to_owned());
        Self {
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            name: name.to_owned(),
            token: token.filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            was_reached: Cell::new(false),
        }
    }

    pub fn find(&self, revision: &str, file: &str) -> Result<Lookup> {
        let url = format!("{}/{}/resolve/{revision}/{file}", self.endpoint, self.name);
        let mut backoff = Backoff::default();
        loop {
            match self.head(&url) {
                Ok(lookup) => return Ok(lookup),
                Err(failure) => backoff.wait(failure).map_err(Error::model)?,
            }
        }
    }

    pub fn download(&self, remote: &Remote, path: &Path) -> io::Result<()> {
        let mut file = File::create(path)?;
        let (mut backoff, mut most) = (Backoff::default(), 0);
        while let Err(failure) = self.get(remote, &mut file) {
            // A connection that is often cut still gets there.
            if file.stream_position()? > most {
                (backoff, most) = (Backoff::default(), file.stream_position()?);
            }
            backoff.wait(failure).map_err(io::Error::other)?;
        }

        // A large file's ETag is its SHA-256 hash.
        let mut hash = Sha256::new();
        let length = io::copy(&mut File::open(path)?, &mut hash)?;
        let (hash, Remote { url, etag, size, .. }) = (hex::encode(hash.finalize()), remote);
        if etag.len() == hash.len() && *etag != hash {
            return Err(io::Error::other(format!("{url} arrived damaged: its SHA-256 hash is not the hub's")));
        }
        // Or else a proxy's login page would stay in the cache for good. Some mirrors give every HEAD a length of 0.
        if let Some(size) = size.filter(|&size| size > 0 && size != length) {
            return Err(io::Error::other(format!(
                "{url} arrived damaged: it has {length} bytes, and the hub's has {size}"
            )));
        }
        Ok(())
    }

    fn head(&self, url: &str) -> Result<Lookup, Failure> {
        // A renamed model redirects within the hub. A large file redirects to storage, which knows nothing of
        // commits, so that redirect is itself the answer.
        let is_answer = |redirect: &Response, target: &RequestUrl| {
            redirect.has("x-linked-etag") || !self.is_hub(target) && Remote::new(redirect).is_some()
        };
        let response = self.follow("HEAD", url, 0, is_answer)?;
        if response.status() == StatusCode::NOT_FOUND {
            let is_missing_entry = response.header("x-error-code") == Some("EntryNotFound");
            let commit = hash_in(&response, "x-repo-commit").filter(|_| is_missing_entry);
            return Ok(commit.map_or(Lookup::NotFound, Lookup::AbsentFrom));
        }
        if response.status() >= StatusCode::BAD_REQUEST.as_u16() {
            return Err(Failure::of_status(&response));
        }
        Remote::new(&response).map(Lookup::Found).ok_or_else(|| {
            Failure::lasting(format!("{url}: the answer lacks a commit or an ETag; is this a Hugging Face hub?"))
        })
    }

    /// Adds to `file` what it still lacks. It asks the hub each time, since an address in storage expires.
    fn get(&self, Remote { url, size, .. }: &Remote, file: &mut File) -> Result<(), Failure> {
        let held = file.stream_position().map_err(Failure::lasting)?;
        let response = self.follow("GET", url, held, |_, _| false)?;
        let wait = asked_wait(&response);
        let cut_off = |cause: String| Failure { cause: format!("{url} was cut off: {cause}"), may_pass: true, wait };
        let range = response.header("content-range").and_then(|range| range.strip_prefix(&format!("bytes {held}-")));
        let (mut length, size) = match (response.status(), range) {
            (206, Some(range)) => (held, range.split_once('/').and_then(|(_, all)| all.parse().ok()).or(*size)),
            // A server may ignore the range.
            (200, _) => (0, number_in(&response, "content-length").or(*size)),
            (206 | 416, _) => {
                file.rewind().map_err(Failure::lasting)?;
                return Err(cut_off("the server does not give the rest".into()));
            }
            _ => return Err(Failure::of_status(&response)),
        };
        file.set_len(length).and_then(|()| file.seek(io::SeekFrom::End(0))).map_err(Failure::lasting)?;

        let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}  {eta} left");
        let bar = ProgressBar::new(size.unwrap_or(0)).with_position(length).with_finish(ProgressFinish::AndClear);
        let bar = bar.with_style(style.expect("the template is valid"));
        // Not io::copy, whose error would not tell a full disk from a cut connection.
        let (mut body, mut buffer) = (bar.wrap_read(response.into_reader()), vec![0; 1 << 16]);
        loop {
            match body.read(&mut buffer).map_err(|cause| cut_off(cause.to_string()))? {
                0 => break,
                count => {
                    file.write_all(&buffer[..count]).map_err(Failure::lasting)?;
                    length += count as u64;
                }
            }
        }
        size.filter(|&size| length < size).map_or(Ok(()), |size| Err(cut_off(format!("{length} of {size} bytes came"))))
    }

    /// Follows redirects here and not in ureq, because each address has its own proxy and its own right to the token.
    fn follow(
        &self,
        method: &str,
        start: &str,
        from_byte: u64,
        is_answer: impl Fn(&Response, &RequestUrl) -> bool,
    ) -> Result<Response, Failure> {
        let mut url = parse(start)?;
        for _ in 0..=REDIRECT_LIMIT {
            let response = self.send(method, &url, from_byte)?;
            let location = response.header("location").filter(|_| (300..400).contains(&response.status()));
            let Some(location) = location else { return Ok(response) };
            let target = url.as_url().join(location);
            url =
                parse(target.map_err(|cause| Failure::lasting(format!("{start} redirects badly: {cause}")))?.as_str())?;
            if is_answer(&response, &url) {
                return Ok(response);
            }
        }
        Err(Failure::lasting(format!("{start}: there are too many redirects")))
    }

    fn send(&self, method: &str, url: &RequestUrl, from_byte: u64) -> Result<Response, Failure> {
        let proxy = proxy_for(url).map_err(Failure::lasting)?;
        let mut agent = AgentBuilder::new().redirects(0).timeout_read(READ_TIMEOUT).try_proxy_from_env(false);
        if let Some(proxy) = &proxy {
            agent = agent.proxy(proxy.server.clone());
        }
        let agent = agent.user_agent(concat!("definienda/", env!("CARGO_PKG_VERSION"))).build();
        let headers = [
            ("authorization", self.token.as_ref().filter(|_| self.is_hub(url)).map(|token| format!("Bearer {token}"))),
            // Through a tunnel, it would reach the server.
            ("proxy-authorization", proxy.and_then(|proxy| proxy.authorization).filter(|_| url.scheme() == "http")),
            ("range", (from_byte > 0).then(|| format!("bytes={from_byte}-"))),
            ("accept-encoding", Some("identity".into())),
        ];
        let mut request = agent.request_url(method, url.as_url());
        for (name, value) in headers {
            match value {
                // ureq's own error would quote the token.
                Some(value) if !value.bytes().all(|byte| byte.is_ascii_graphic() || byte == b' ') => {
                    return Err(Failure::lasting("the token has a line break or a character that is not ASCII"));
                }
                Some(value) => request = request.set(name, &value),
                None => {}
            }
        }
        let response = request.call().or_any_status();
        let response = response.map_err(|transport| Failure::of_transport(&transport, self.was_reached.get()))?;
        self.was_reached.set(true);
        Ok(response)
    }

    /// Whether an address has the endpoint's scheme, host and port.
    fn is_hub(&self, url: &RequestUrl) -> bool {
        parse(&self.endpoint).is_ok_and(|endpoint| endpoint.as_url().origin() == url.as_url().origin())
    }
}

impl Remote {
    fn new(response: &Response) -> Option<Self> {
        let own_size = number_in(response, "content-length").filter(|_| response.status() == StatusCode::OK);
        Some(Self {
            commit: hash_in(response, "x-repo-commit")?,
            etag: hash_in(response, "x-linked-etag").or_else(|| hash_in(response, "etag"))?,
            url: response.get_url().to_owned(),
            size: number_in(response, "x-linked-size").or(own_size),
        })
    }
}

/// It becomes a name in the cache, so it must be plain.
fn hash_in(response: &Response, header: &str) -> Option<String> {
    let value = response.header(header)?.trim_start_matches("W/").trim_matches('"');
    let is_plain = value.chars().all(|character| character.is_ascii_alphanumeric() || character == '-');
    (is_plain && !value.is_empty()).then(|| value.to_owned())
}

fn number_in(response: &Response, header: &str) -> Option<u64> {
    response.header(header)?.parse().ok()
}

fn parse(url: &str) -> Result<RequestUrl, Failure> {
    ureq::get(url).request_url().map_err(|cause| Failure::lasting(format!("{url}: {cause}")))
}
