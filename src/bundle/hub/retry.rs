//! Which failures pass, and how long to wait for that.

use std::error::Error as _;
use std::time::Duration;
use std::{io, thread};

use http::StatusCode;
use indicatif::ProgressBar;
use ureq::{ErrorKind, Response, Transport};

/// Each wait is twice the last, so they come to 16 seconds.
const RETRIES: u32 = 6;
const FIRST_WAIT: Duration = Duration::from_millis(250);

/// Twice the period over which the hub counts requests.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// Those that huggingface_hub retries.
const PASSING: [u16; 6] = [408, 429, 500, 502, 503, 504];

pub struct Failure {
    pub cause: String,
    pub may_pass: bool,
    /// What the server asked for.
    pub wait: Option<Duration>,
}

impl Failure {
    pub fn lasting(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), may_pass: false, wait: None }
    }

    pub fn of_status(response: &Response) -> Self {
        let status = StatusCode::from_u16(response.status()).unwrap_or(StatusCode::BAD_GATEWAY);
        let is_refusal = matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
        let hint = if is_refusal { "; the model does not exist, or needs a token in HF_TOKEN" } else { "" };
        Self {
            cause: format!("{} answers {status}{hint}", response.get_url()),
            may_pass: PASSING.contains(&response.status()),
            wait: asked_wait(response),
        }
    }

    /// A hub that was never reached is not waited for, so that a mistyped folder is reported at once when offline.
    pub fn of_transport(transport: &Transport, was_reached: bool) -> Self {
        use io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};

        let source = transport.source().and_then(|source| source.downcast_ref::<io::Error>());
        let is_cut = source.is_some_and(|io| matches!(io.kind(), ConnectionAborted | ConnectionReset | UnexpectedEof));
        let may_pass = match transport.kind() {
            ErrorKind::Io | ErrorKind::BadStatus | ErrorKind::BadHeader => true,
            ErrorKind::Dns | ErrorKind::ConnectionFailed | ErrorKind::ProxyConnect => was_reached || is_cut,
            _ => false,
        };
        Self { cause: transport.to_string(), may_pass, wait: None }
    }
}

/// In seconds, from the hub's `RateLimit: "resolvers";r=0;t=55` or else from `Retry-After`.
pub fn asked_wait(response: &Response) -> Option<Duration> {
    let limit = Vec::from_iter(response.header("ratelimit").unwrap_or_default().split(';').map(str::trim));
    let reset = limit.iter().find_map(|part| part.strip_prefix("t=")).filter(|_| limit.contains(&"r=0"));
    // The hub rounds down.
    let reset = reset.and_then(|seconds| seconds.parse::<u64>().ok()).map(|seconds| seconds.saturating_add(1));
    reset.or_else(|| response.header("retry-after")?.parse().ok()).map(Duration::from_secs)
}

#[derive(Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    /// Waits until another try is due, or gives the cause if there will be none.
    pub fn wait(&mut self, Failure { cause, may_pass, wait }: Failure) -> Result<(), String> {
        if !may_pass {
            return Err(cause);
        }
        if self.failures == RETRIES {
            return Err(format!("{cause}; it was tried {} times", RETRIES + 1));
        }
        let wait = wait.unwrap_or(FIRST_WAIT * (1 << self.failures));
        if wait > LONGEST_WAIT {
            return Err(format!("{cause}; try again in {} minutes", wait.as_secs().div_ceil(60)));
        }
        self.failures += 1;
        let note = ProgressBar::new_spinner();
        note.set_message(format!("{cause}; trying again in {:.0} s", wait.as_secs_f32().ceil()));
        thread::sleep(wait);
        note.finish_and_clear();
        Ok(())
    }
}
