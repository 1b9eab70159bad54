//! HTTP: who is answered, and how the page's requests reach [`Api`].

use std::convert::Infallible;
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempPath;
use tokio::sync::mpsc;

use super::api::{Api, Caller, MOST_BODY_BYTES};
use super::page::PageFiles;
use super::secret::Secret;

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// What decides who is answered.
pub(super) struct Door {
    pub port: u16,
    pub secret: Secret,
    /// The file that sends a browser here, until that has come.
    pub signpost: Mutex<Option<TempPath>>,
}

pub(super) fn serve(listener: std::net::TcpListener, door: Arc<Door>, api: Api) -> Result<()> {
    let router = Router::new()
        .route("/api/{call}", post(call))
        .fallback(get(file))
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(middleware::from_fn_with_state(door, guard))
        .with_state(Arc::new(api));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
        Ok(axum::serve(listener, router).await?)
    })
}

/// The Host shuts out a site whose name was pointed at loopback, and the Origin any other site's scripts and forms.
fn is_own(method: &Method, headers: &HeaderMap, port: u16) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let (name, given_port) = host.split_once(':').unwrap_or((host, "80"));
    let has_own_origin = match text(header::ORIGIN) {
        Some(origin) => origin.strip_prefix("http://") == Some(host),
        // Browsers name the origin of every other request.
        None => matches!(*method, Method::GET | Method::HEAD),
    };
    matches!(name, "127.0.0.1" | "localhost") && given_port == port.to_string() && has_own_origin
}

/// The page's own files are public. Calls bring the secret in a header, since a cookie would go to every port.
async fn guard(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    let has_secret = |text: Option<&str>, prefix| {
        text.and_then(|text| text.strip_prefix::<&str>(prefix)).is_some_and(|text| door.secret.is(text))
    };
    if has_secret(request.uri().query(), "secret=") {
        door.signpost.lock().take();
    }
    let authorization = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let is_public = matches!(*request.method(), Method::GET | Method::HEAD);
    let length = request.headers().get(header::CONTENT_LENGTH).and_then(|value| value.to_str().ok()?.parse().ok());
    let mut response = if !is_own(request.method(), request.headers(), door.port) {
        (StatusCode::FORBIDDEN, "this server answers only its own page\n").into_response()
    } else if !is_public && !has_secret(authorization, "Bearer ") {
        let text = "this page lacks the secret. Open the whole address that plyforge-tools gui has printed\n";
        (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], text).into_response()
    } else if length.is_some_and(|length: usize| length > MOST_BODY_BYTES) {
        let text = format!("a request may be at most {} MiB\n", MOST_BODY_BYTES >> 20);
        (StatusCode::PAYLOAD_TOO_LARGE, text).into_response()
    } else {
        next.run(request).await
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn file(address: Uri) -> Response {
    let wanted = address.path().strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    // No text of a request becomes a path, even in a debug build.
    match PageFiles::iter().find(|name| name == wanted).and_then(|name| PageFiles::get(&name)) {
        Some(file) => ([(header::CONTENT_TYPE, file.metadata.mimetype())], file.data).into_response(),
        None => (StatusCode::NOT_FOUND, "there is no such page\n").into_response(),
    }
}

impl Caller for mpsc::UnboundedSender<Value> {
    fn tell(&self, news: Value) {
        let _ = self.send(json!({ "news": news }));
    }

    fn is_gone(&self) -> bool {
        self.is_closed()
    }
}

/// Every call answers with lines of JSON as they come: any number of `news`, then a `result` or an `error`. When
/// the page hangs up, the channel closes, and that ends a search.
async fn call(State(api): State<Arc<Api>>, Path(name): Path<String>, body: Bytes) -> Response {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    tokio::task::spawn_blocking(move || {
        let last = match api.call(&name, &body, &sender) {
            Ok(result) => json!({ "result": result }),
            Err(error) => json!({ "error": format!("{error:#}") }),
        };
        let _ = sender.send(last);
    });
    let lines = futures_util::stream::poll_fn(move |context| {
        receiver.poll_recv(context).map(|line| line.map(|line| Ok::<_, Infallible>(format!("{line}\n"))))
    });
    ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response()
}
