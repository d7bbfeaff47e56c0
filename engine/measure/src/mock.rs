//! The server at which every endpoint and proxy of a provider is aimed. It refuses all requests at
//! once, except the two without which azurerm cannot be configured.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value as Json, json};

const TLS_HANDSHAKE: u8 = 0x16;
const ANY_ID: &str = "00000000-0000-0000-0000-000000000009";

/// One loopback port that speaks both HTTP and HTTPS.
pub(crate) struct Mock {
    pub(crate) address: SocketAddr,
    pub(crate) certificate_pem: String,
}

impl Mock {
    pub(crate) fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let address = listener.local_addr()?;
        let identity = rcgen::generate_simple_self_signed([address.ip().to_string()])?;
        let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
        #[expect(deprecated, reason = "a loopback mock needs no post-quantum keys, and ring builds quickly")]
        let tls = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let tls = tls.with_safe_default_protocol_versions()?.with_no_client_auth();
        let tls = Arc::new(tls.with_single_cert(vec![identity.cert.der().clone()], key.into())?);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let tls = tls.clone();
                thread::spawn(move || serve(stream, tls, address));
            }
        });
        Ok(Self { address, certificate_pem: identity.cert.pem() })
    }
}

fn serve(stream: TcpStream, tls: Arc<ServerConfig>, address: SocketAddr) -> Result<()> {
    let mut first = [0];
    stream.peek(&mut first)?;
    match first {
        [TLS_HANDSHAKE] => answer(StreamOwned::new(ServerConnection::new(tls)?, stream), address),
        _ => answer(stream, address),
    }
}

fn answer(stream: impl Read + Write, address: SocketAddr) -> Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    reader.read_exact(&mut vec![0; length.unwrap_or(0)])?;
    let (status, body) = match head.first() {
        // azurerm 3 asks for a list as well.
        Some(line) if line.contains("/metadata/endpoints?api-version=2020-06-01") => {
            ("200 OK", json!([azure_endpoints(address)]))
        }
        Some(line) if line.contains("/metadata/endpoints") => ("200 OK", azure_endpoints(address)),
        Some(line) if line.contains("/oauth2/") => ("200 OK", azure_token()),
        _ => ("400 Bad Request", json!({})),
    };
    let body = body.to_string();
    let headers =
        format!("content-type: application/json\r\ncontent-length: {}\r\nconnection: close", body.len());
    let stream = reader.get_mut();
    stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())?;
    Ok(stream.flush()?)
}

fn azure_endpoints(address: SocketAddr) -> Json {
    let url = format!("https://{address}");
    json!({
        "name": "AzureCloud",
        "resourceManager": url,
        "microsoftGraphResourceId": url,
        "graph": url,
        "authentication": { "loginEndpoint": url, "audiences": [url], "tenant": "common", "identityProvider": "AAD" },
        "suffixes": { "storage": "storage.invalid", "keyVaultDns": "vault.invalid" },
    })
}

/// An unsigned token that only this mock would accept.
fn azure_token() -> Json {
    let claims = json!({ "oid": ANY_ID, "tid": ANY_ID, "appid": ANY_ID });
    let token = format!("e30.{}.", BASE64_URL_SAFE_NO_PAD.encode(claims.to_string()));
    json!({ "access_token": token, "token_type": "Bearer", "expires_in": 86_400 })
}
