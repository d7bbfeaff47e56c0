//! Unary gRPC calls over a Unix socket.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use h2::client::SendRequest;
use prost::Message;
use tokio::net::UnixStream;
use tokio::runtime::{Builder, Runtime};

/// The deadline is long, because a timeout on a busy machine would make the results irreproducible.
const DEADLINE: Duration = Duration::from_secs(240);
const WINDOW_BYTES: u32 = 1 << 24;
/// Each gRPC message starts with a one-byte compression flag and a four-byte length.
const PREFIX_BYTES: usize = 5;

pub(super) struct Channel {
    runtime: Runtime,
    sender: SendRequest<Bytes>,
}

impl Channel {
    pub(super) fn connect(socket: &str) -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (sender, connection) = runtime.block_on(async {
            let mut builder = h2::client::Builder::new();
            builder.initial_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES);
            anyhow::Ok(builder.handshake(UnixStream::connect(socket).await?).await?)
        })?;
        runtime.spawn(connection);
        Ok(Self { runtime, sender })
    }

    pub(super) fn call<R: Message + Default>(&self, method: &str, request: &impl Message) -> Result<R> {
        let exchange = exchange(self.sender.clone(), method, request.encode_to_vec());
        let reply = self.runtime.block_on(async { tokio::time::timeout(DEADLINE, exchange).await })??;
        Ok(R::decode(&reply[PREFIX_BYTES..])?)
    }
}

async fn exchange(sender: SendRequest<Bytes>, method: &str, message: Vec<u8>) -> Result<Vec<u8>> {
    let request = http::Request::post(format!("http://provider{method}"))
        .header("content-type", "application/grpc")
        .header("te", "trailers")
        .body(())?;
    let (response, mut stream) = sender.ready().await?.send_request(request, false)?;
    let length = u32::try_from(message.len())?.to_be_bytes();
    stream.send_data([&[0], &length[..], &message].concat().into(), true)?;

    let (head, mut body) = response.await.with_context(|| format!("no answer to {method}"))?.into_parts();
    let mut reply = Vec::new();
    while let Some(data) = body.data().await {
        let data = data?;
        body.flow_control().release_capacity(data.len())?;
        reply.extend(data);
    }
    body.trailers().await?;
    ensure!(reply.len() >= PREFIX_BYTES, "{method} failed: {:?}", head.headers.get("grpc-message"));
    Ok(reply)
}
