//! Listens on loopback, and admits only the page's own requests.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use constant_time_eq::constant_time_eq;
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};

use super::body::Body;
use super::files;
use super::routes::{self, Answer};
use crate::viewer::Source;

/// No JSON is larger. Only a level's lines come near it: lists are paged and thinned to stay under half.
const MAX_REPLY_BYTES: usize = 4_000_000;
const SHORTEST_TOKEN: usize = 16;
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'; trusted-types 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The token is in the address, so no other site may be told it.
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The token is the first part of every path. A cookie would also be sent to every other port of this host.
pub struct Server {
    listener: TcpListener,
    port: u16,
    token: String,
}

impl Server {
    /// Port 0 takes any that is free. Without a token it draws one.
    pub fn bind(port: u16, token: Option<String>) -> Result<Self> {
        let token = token.map_or_else(random_token, Ok)?;
        let is_plain = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        ensure!(
            is_plain && token.len() >= SHORTEST_TOKEN,
            "the page's token must be at least {SHORTEST_TOKEN} letters, digits, `-` or `_`"
        );
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .with_context(|| format!("cannot listen on port {port}"))?;
        Ok(Self { port: listener.local_addr()?.port(), listener, token })
    }

    /// The page's address.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Serves until the process is ended.
    pub fn serve(self, source: Source) -> Result<Infallible> {
        self.listener.set_nonblocking(true)?;
        let (listener, site) = (self.listener, Arc::new(Site { token: self.token, port: self.port, source }));
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(converse(stream, site.clone()))),
                    // A peer gave up, or descriptors ran out. Neither lasts.
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        })
    }
}

fn random_token() -> Result<String> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| anyhow!("cannot draw a token: {error}"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(random)))
}

async fn converse(stream: tokio::net::TcpStream, site: Arc<Site>) {
    let service = service_fn(|request: Request<_>| {
        let (site, (request, _)) = (site.clone(), request.into_parts());
        tokio::task::spawn_blocking(move || site.answer(&request))
    });
    // A connection that fails is its peer's affair.
    _ = http1::Builder::new().timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service).await;
}

struct Site {
    token: String,
    port: u16,
    source: Source,
}

impl Site {
    fn answer(&self, request: &Parts) -> Response<Body> {
        let path = match self.admit(request) {
            Ok(path) => path,
            Err(reason) => return respond(StatusCode::FORBIDDEN, PLAIN_TEXT, reason.to_owned()),
        };
        let query = request.uri.query().unwrap_or_default();
        let answer = match (&request.method, path.strip_prefix("api/"), files::find(path)) {
            (&Method::GET, _, Some((kind, text))) => return respond(StatusCode::OK, kind, text.to_owned()),
            (&Method::GET, Some(name), _) => routes::get(&self.source, name, query),
            (&Method::POST, Some(name), _) => routes::post(&self.source, name, query),
            _ => Ok(Answer::NoSuchRoute),
        };
        let (status, text) = match answer {
            Ok(Answer::Json(json)) if json.len() <= MAX_REPLY_BYTES => {
                return respond(StatusCode::OK, "application/json", json);
            }
            Ok(Answer::Json(json)) => {
                (StatusCode::BAD_REQUEST, format!("{path} is too large to show, at {} bytes", json.len()))
            }
            Ok(Answer::Download(name, body)) => {
                let mut response = respond(StatusCode::OK, "application/octet-stream", body);
                let disposition = HeaderValue::try_from(format!("attachment; filename=\"{name}\""));
                response.headers_mut().extend(disposition.map(|value| (header::CONTENT_DISPOSITION, value)));
                return response;
            }
            Ok(Answer::NoSuchRoute) => (StatusCode::NOT_FOUND, "there is no such page".to_owned()),
            Err(error) => (StatusCode::BAD_REQUEST, format!("{error:#}")),
        };
        respond(status, PLAIN_TEXT, text)
    }

    /// The path after the token, or why the request is refused.
    fn admit<'r>(&self, request: &'r Parts) -> Result<&'r str, &'static str> {
        let values =
            |name| request.headers.get_all(name).iter().map(|value| value.to_str().unwrap_or_default());
        let hosts: Vec<&str> = values(header::HOST).collect();
        let host = match hosts[..] {
            [host] if self.is_own(host) => host,
            _ => return Err("the Host is not this server"),
        };
        if !values(header::ORIGIN).all(|origin| origin.strip_prefix("http://") == Some(host)) {
            return Err("the Origin is not this server");
        }
        let parts = request.uri.path().strip_prefix('/').and_then(|path| path.split_once('/'));
        let admitted = parts.filter(|(token, _)| constant_time_eq(token.as_bytes(), self.token.as_bytes()));
        admitted
            .map(|(_, path)| path)
            .ok_or("the token is missing or wrong: open the address that wily view printed")
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }
}

fn respond(status: StatusCode, media_type: &'static str, body: impl Into<Body>) -> Response<Body> {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    for (name, value) in HEADERS.into_iter().chain([(header::CONTENT_TYPE, media_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
