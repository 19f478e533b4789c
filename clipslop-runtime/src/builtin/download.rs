//! Fetches a model from the hub, so that a file under its own name is always whole.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::time::Duration;

use camino::Utf8Path;
use reqwest::header::{CONTENT_LENGTH, ETAG};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response};
use ring::digest::{Context, SHA256};
use tokio::time::Instant;

use super::Fallible;
use super::catalog::Known;
use crate::network::client_builder;

const STALL_LIMIT: Duration = Duration::from_secs(60);
const LOCK_POLL: Duration = Duration::from_millis(100);
/// The name is fixed so that a download replaces whatever a killed one left.
const PARTIAL: &str = "download.partial";

type OnProgress<'a> = &'a mut (dyn FnMut(u64, u64) + Send);

pub async fn download(model: &Known, hub: &str, folder: &Utf8Path, on_progress: OnProgress<'_>) -> Fallible<()> {
    let client = client_builder().build()?;
    let unredirected = client_builder().redirect(Policy::none()).build()?;
    let mut files = Vec::new();
    for name in model.files {
        let url = format!("{}/{}/resolve/{}/{name}", hub.trim_end_matches('/'), model.repository, model.revision);
        let sha256 = stated_sha256(&send(unredirected.head(&url)).await?);
        let size = stated_size(&send(client.head(&url)).await?).ok_or(format!("{url} has no stated size"))?;
        files.push(Remote { name, url, size, sha256 });
    }
    let total = files.iter().fold(0, |total: u64, file| total.saturating_add(file.size));
    let mut report = || {
        let size = |name| folder.join(name).metadata().map_or(0, |metadata| metadata.len());
        let done = model.files.iter().chain(&[PARTIAL]).map(size).sum::<u64>().min(total);
        on_progress(done, total);
        done
    };

    fs::create_dir_all(folder).map_err(|error| format!("{folder}: {error}"))?;
    let _lock = lock(folder, &mut report).await?;
    for file in files.iter().filter(|file| !folder.join(file.name).is_file()) {
        fetch(&client, file, folder, &mut report).await?;
    }
    report();
    Ok(())
}

struct Remote {
    name: &'static str,
    url: String,
    size: u64,
    sha256: Option<String>,
}

/// Waits for another download of the same model as long as that one advances. The system frees a dead one's lock.
async fn lock(folder: &Utf8Path, report: &mut impl FnMut() -> u64) -> Fallible<File> {
    let handle = File::open(folder)?;
    let (mut done, mut advanced_at) = (0, Instant::now());
    loop {
        match handle.try_lock() {
            Ok(()) => return Ok(handle),
            Err(TryLockError::Error(error)) => return Err(error.into()),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
        }
        if std::mem::replace(&mut done, report()) != done {
            advanced_at = Instant::now();
        } else if advanced_at.elapsed() > STALL_LIMIT {
            return Err("another download of it has stalled".into());
        }
    }
}

async fn fetch(client: &Client, file: &Remote, folder: &Utf8Path, report: &mut impl FnMut() -> u64) -> Fallible<()> {
    let mut partial =
        tempfile::Builder::new().prefix(PARTIAL).rand_bytes(0).make_in(folder, |path| File::create(path))?;
    let mut response = send(client.get(&file.url)).await?;
    let (mut digest, mut received) = (Context::new(&SHA256), 0);
    while received <= file.size
        && let Some(chunk) = unless_stalled(response.chunk()).await?
    {
        partial.write_all(&chunk)?;
        digest.update(&chunk);
        received += chunk.len() as u64;
        report();
    }
    if received != file.size {
        return Err(format!("{} should have {} bytes, but {received} arrived", file.name, file.size).into());
    }
    let sha256: String = digest.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    if file.sha256.as_ref().is_some_and(|stated| !stated.eq_ignore_ascii_case(&sha256)) {
        return Err(format!("{} arrived damaged: its SHA-256 is not the one that the hub states", file.name).into());
    }
    partial.as_file().sync_all()?;
    partial.persist(folder.join(file.name))?;
    Ok(())
}

async fn send(request: RequestBuilder) -> Fallible<Response> {
    Ok(unless_stalled(request.send()).await?.error_for_status()?)
}

async fn unless_stalled<T>(step: impl Future<Output = reqwest::Result<T>>) -> Fallible<T> {
    let stalled = |_| format!("nothing arrived for {} s", STALL_LIMIT.as_secs());
    Ok(tokio::time::timeout(STALL_LIMIT, step).await.map_err(stalled)??)
}

/// Only the hub's own answer counts: the storage that it redirects to tags a file with another hash of the same
/// length. A small file's tag is a shorter Git hash.
fn stated_sha256(response: &Response) -> Option<String> {
    let headers = response.headers();
    let tag = headers.get("x-linked-etag").or(headers.get(ETAG).filter(|_| response.status().is_success()))?;
    let tag = tag.to_str().ok()?.trim_matches('"');
    (tag.len() == 2 * SHA256.output_len()).then(|| tag.to_owned())
}

fn stated_size(response: &Response) -> Option<u64> {
    response.headers().get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}
