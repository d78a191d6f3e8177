//! Requests to the Hub for the files of one model.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use ureq::http::{Method, Request, Response, Uri};
use ureq::tls::{Certificate, TlsConfig};
use ureq::{Agent, Body};

use super::environment;
use super::remote_file::RemoteFile;
use crate::{Error, Result};

const MAX_REDIRECTS: usize = 10;

pub(super) enum Failure {
    NotFound,
    /// Another try may succeed.
    Transient(String),
    /// The server has said when to try again.
    Postponed(String, Duration),
    Permanent(String),
}

pub(super) struct Client {
    agent: Agent,
    /// The address of the model's page.
    model: Uri,
    token: Option<String>,
    head_timeout: Duration,
    get_timeout: Duration,
}

impl Client {
    pub(super) fn new(owner: &str, name: &str) -> Result<Self> {
        let endpoint = environment::endpoint();
        let address = Uri::try_from(format!("{endpoint}/{owner}/{name}")).ok();
        let model = address.filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let model = model.ok_or_else(|| {
            Error::argument(format!("HF_ENDPOINT is {endpoint:?}, which is not a web address"))
                .with_remedy("start it with https://")
        })?;

        let roots = rustls_native_certs::load_native_certs().certs;
        #[expect(deprecated, reason = "the post-quantum provider takes over a minute to build")]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(roots.iter().map(|root| Certificate::from_der(root).to_owned()).into())
            .unversioned_rustls_crypto_provider(Arc::new(provider));
        let settings = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("realrank/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // They are followed here: a redirect can describe the file, and must not get the token.
            .max_redirects(0);
        Ok(Self {
            agent: settings.build().new_agent(),
            model,
            token: environment::token(),
            head_timeout: environment::timeout("HF_HUB_ETAG_TIMEOUT")?,
            get_timeout: environment::timeout("HF_HUB_DOWNLOAD_TIMEOUT")?,
        })
    }

    /// What the Hub says of the file `name` at `revision`, a branch, a tag or a commit.
    pub(super) fn describe(&self, revision: &str, name: &str) -> Result<RemoteFile, Failure> {
        let answers = self.follow(Method::HEAD, &revision.replace('/', "%2F"), name, 0)?;
        let first = |name| answers.iter().find_map(|answer| header(answer, name));
        let last = |name| header(answers.last()?, name);

        let etag = first("x-linked-etag").or(last("etag"));
        let etag = etag.map(|etag| etag.trim_start_matches("W/").trim_matches('"'));
        let length = first("x-linked-size").or(last("content-length"));
        Ok(RemoteFile {
            name: name.to_owned(),
            commit: file_name(first("x-repo-commit"), "commit")?,
            etag: file_name(etag, "ETag")?,
            length: length.and_then(|length| length.parse().ok()),
        })
    }

    /// The bytes of `file`, and the first one's offset: `wanted_from`, or 0 if the server insists.
    pub(super) fn get(
        &self,
        file: &RemoteFile,
        wanted_from: u64,
    ) -> Result<(u64, impl Read + use<>), Failure> {
        let mut answers = self.follow(Method::GET, &file.commit, &file.name, wanted_from)?;
        let answer = answers.pop().expect("a request has an answer");
        let start = if answer.status() == 206 { wanted_from } else { 0 };
        Ok((start, answer.into_body().into_reader()))
    }

    /// The answers to a request and to each of its redirects, of which the last is a success.
    fn follow(
        &self,
        method: Method,
        revision: &str,
        name: &str,
        offset: u64,
    ) -> Result<Vec<Response<Body>>, Failure> {
        let mut address = format!("{}/resolve/{revision}/{name}", self.model);
        let mut answers = Vec::new();
        while answers.len() <= MAX_REDIRECTS {
            let uri =
                Uri::try_from(address).map_err(|error| Failure::Permanent(error.to_string()))?;
            let answer = self.send(&method, &uri, offset)?;
            let status = answer.status();
            // The Hub's redirect to a large file's store says all that there is to know of it.
            let is_described = method == Method::HEAD && header(&answer, "x-linked-size").is_some();
            match header(&answer, "location").filter(|_| status.is_redirection()) {
                Some(location) if !is_described => address = absolute(location, &uri),
                None if !status.is_success() => return Err(refusal(&answer, &uri)),
                _ => {
                    answers.push(answer);
                    return Ok(answers);
                }
            }
            answers.push(answer);
        }
        Err(Failure::Permanent("too many redirects".to_owned()))
    }

    fn send(&self, method: &Method, uri: &Uri, offset: u64) -> Result<Response<Body>, Failure> {
        // A compressed answer would have another length and ETag.
        let mut request =
            Request::builder().method(method).uri(uri).header("accept-encoding", "identity");
        let is_hub =
            uri.scheme() == self.model.scheme() && uri.authority() == self.model.authority();
        if is_hub && let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if offset > 0 {
            request = request.header("range", format!("bytes={offset}-"));
        }
        let request = request.body(()).map_err(|_| {
            Failure::Permanent("the access token has characters that no token has".to_owned())
        })?;
        let timeout = if method == Method::HEAD { self.head_timeout } else { self.get_timeout };
        let settings = self.agent.configure_request(request);
        let settings = settings.timeout_connect(Some(timeout)).timeout_per_read(Some(timeout));
        Ok(self.agent.run(settings.build())?)
    }
}

fn header<'a>(answer: &'a Response<Body>, name: &str) -> Option<&'a str> {
    answer.headers().get(name)?.to_str().ok()
}

/// A header that becomes the name of a file in the cache, and so must not lead out of it.
fn file_name(value: Option<&str>, meaning: &str) -> Result<String, Failure> {
    let is_plain = |value: &&str| {
        value.starts_with(|first: char| first != '.') && !value.contains(['/', '\\'])
    };
    value.filter(is_plain).map(str::to_owned).ok_or_else(|| {
        Failure::Permanent(format!("the answer has no {meaning}, so it is not from the Hub"))
    })
}

/// Where a redirect from `base` leads (RFC 3986, section 5.2).
fn absolute(location: &str, base: &Uri) -> String {
    let scheme = base.scheme_str().unwrap_or_default();
    let host = base.authority().map_or("", |authority| authority.as_str());
    if location.starts_with("http://") || location.starts_with("https://") {
        location.to_owned()
    } else if location.starts_with("//") {
        format!("{scheme}:{location}")
    } else if location.starts_with('/') {
        format!("{scheme}://{host}{location}")
    } else {
        let folder = base.path().rsplit_once('/').map_or("", |(folder, _)| folder);
        format!("{scheme}://{host}{folder}/{location}")
    }
}

fn refusal(answer: &Response<Body>, uri: &Uri) -> Failure {
    let cause = format!("{} answered {}", uri.host().unwrap_or_default(), answer.status());
    match answer.status().as_u16() {
        404 => Failure::NotFound,
        // The Hub does not tell a private model from one that does not exist.
        401 | 403 => Failure::Permanent(format!(
            "{cause}; check the name, and set HF_TOKEN if the model is gated or private"
        )),
        408 | 429 | 500.. => match header(answer, "retry-after").and_then(|it| it.parse().ok()) {
            Some(seconds) => Failure::Postponed(cause, Duration::from_secs(seconds)),
            None => Failure::Transient(cause),
        },
        _ => Failure::Permanent(cause),
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::Transient(
                "it timed out; on a slow network, raise HF_HUB_DOWNLOAD_TIMEOUT and \
                 HF_HUB_ETAG_TIMEOUT"
                    .to_owned(),
            ),
            ureq::Error::Io(error) => {
                match error.get_ref().and_then(|inner| inner.downcast_ref()) {
                    Some(rustls::Error::InvalidCertificate(_)) => Self::Permanent(format!(
                        "{error}; if the network has its own root certificate, set SSL_CERT_FILE"
                    )),
                    _ => Self::Transient(error.to_string()),
                }
            }
            other => Self::Transient(other.to_string()),
        }
    }
}

/// A failure of the local disk.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Permanent(error.to_string())
    }
}

/// The host has ended the download.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Permanent(error.to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound => {
                out.write_str("there is no such model, revision or file (404 Not Found)")
            }
            Self::Transient(cause) | Self::Permanent(cause) => out.write_str(cause),
            Self::Postponed(cause, pause) => {
                write!(out, "{cause}, and asks for a wait of {} seconds", pause.as_secs())
            }
        }
    }
}
