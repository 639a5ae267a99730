//! Who may talk to the studio.
//!
//! Any web page can send requests to loopback, and so can any user of the machine. The token keeps
//! both out, Host defeats a name that was rebound to loopback, and Origin stops another site that
//! has learnt the address.

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use battle_core::Error;
use constant_time_eq::constant_time_eq;

/// The most that a request's head, its body or a message on the socket may hold.
pub const MAX_REQUEST_BYTES: usize = 64 << 10;

type Refusal = (StatusCode, &'static str);

const TOO_LARGE: Refusal = (StatusCode::PAYLOAD_TOO_LARGE, "A request may hold 64 KiB at most.\n");

pub struct Guard {
    token: String,
    /// The names by which a browser may know this server, the printed one first.
    hosts: [String; 2],
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, Error> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| {
            Error::invalid(format!("cannot make a random token: {error}"), "try again")
        })?;
        // Browsers leave out the usual port.
        let port = if port == 80 { String::new() } else { format!(":{port}") };
        Ok(Self {
            token: format!("{:032x}", u128::from_le_bytes(bytes)),
            hosts: ["127.0.0.1", "localhost"].map(|name| format!("{name}{port}")),
        })
    }

    pub fn address(&self) -> String {
        format!("http://{}/{}/", self.hosts[0], self.token)
    }

    /// The request's Host, if the request may go on.
    fn admit(&self, request: &Request) -> Result<&str, Refusal> {
        let forbidden = |why| Err((StatusCode::FORBIDDEN, why));
        let headers = request.headers();
        let Some(host) = self.hosts.iter().find(|host| has_only(headers, header::HOST, host))
        else {
            return forbidden("The Host is not the studio's. Open the address that it printed.\n");
        };
        if headers.contains_key(header::ORIGIN)
            && !has_only(headers, header::ORIGIN, &format!("http://{host}"))
        {
            return forbidden("The studio answers only its own page.\n");
        }
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        if !constant_time_eq(token.as_bytes(), self.token.as_bytes()) {
            return forbidden("The token is wrong. Open the address that the studio printed.\n");
        }
        let fields = headers.iter().map(|(name, value)| name.as_str().len() + value.len());
        if fields.sum::<usize>() + request.uri().to_string().len() > MAX_REQUEST_BYTES {
            return Err((StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, TOO_LARGE.1));
        }
        Ok(host)
    }
}

fn has_only(headers: &HeaderMap, name: HeaderName, wanted: &str) -> bool {
    let mut values = headers.get_all(name).iter();
    values.next().is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(wanted.as_bytes()))
        && values.next().is_none()
}

/// Stands before every route, and tells the browser to load nothing from anywhere else.
pub async fn check(
    State(guard): State<Arc<Guard>>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let host = guard.admit(&request)?;
    // No route reads a body.
    to_bytes(std::mem::take(request.body_mut()), MAX_REQUEST_BYTES).await.or(Err(TOO_LARGE))?;
    let policy = format!(
        "default-src 'self'; connect-src ws://{host}; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'; require-trusted-types-for 'script'"
    );
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, next.run(request).await).into_response())
}
