use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::Utf8PathBuf;
use clipslop_runtime::builtin::Builtin;
use ring::digest::{SHA256, digest};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::temporary_folder;

const QWEN: &str = "qwen3-1.7b";
const QWEN_FILE: &str = "Qwen3-1.7B-Q4_K_M.gguf";
static BODY: [u8; 100_000] = [7; _];

#[tokio::test]
async fn a_model_arrives_once_with_steady_progress() {
    let hub = Hub::start(Fault::None).await;
    assert!(!hub.builtin.is_on_disk("smollm2-135m"));
    let mut progress = Vec::new();
    hub.builtin.download("SmolLM2-135M", |done, total| progress.push((done, total))).await.unwrap();
    hub.builtin.download("smollm2-135m", |_, _| panic!("nothing is left to do")).await.unwrap();

    assert!(hub.builtin.is_on_disk(" SMOLLM2-135m"));
    assert_eq!(hub.files(), ["config.json", "model.safetensors", "tokenizer.json"]);
    assert!(progress.is_sorted() && progress.iter().all(|&(_, total)| total == 300_000), "{progress:?}");
    assert_eq!(progress.last(), Some(&(300_000, 300_000)));
}

#[tokio::test]
async fn a_bad_transfer_leaves_nothing() {
    for (fault, cause) in [
        (Fault::Missing, "404"),
        (Fault::Damaged, "SHA-256"),
        (Fault::Short, "should have 100000 bytes"),
        (Fault::Endless, "should have 100000 bytes"),
    ] {
        let hub = Hub::start(fault).await;
        let message = hub.builtin.download(QWEN, |_, _| {}).await.unwrap_err().to_string();
        assert!(message.contains(QWEN) && message.contains(cause), "{message}");
        assert_eq!((hub.builtin.is_on_disk(QWEN), hub.files()), (false, vec![]));
    }
}

#[tokio::test]
async fn a_stalled_transfer_ends() {
    let hub = Hub::start(Fault::Stalled).await;
    // A paused clock jumps to the next deadline.
    let pause_at_the_stall = |done, total| {
        if done == total / 2 {
            tokio::time::pause();
        }
    };
    let failure = hub.builtin.download(QWEN, pause_at_the_stall).await.unwrap_err();
    assert_eq!(failure.to_string(), "could not download `qwen3-1.7b`: nothing arrived for 60 s");
    assert!(hub.files().is_empty());
}

#[tokio::test]
async fn a_dropped_download_leaves_nothing() {
    let hub = Hub::start(Fault::Stalled).await;
    let (began, mut has_begun) = tokio::sync::mpsc::unbounded_channel();
    tokio::select! {
        _ = has_begun.recv() => {}
        ended = hub.builtin.download(QWEN, |_, _| began.send(hub.builtin.is_on_disk(QWEN)).unwrap()) => {
            panic!("{ended:?}")
        }
    }
    assert!(hub.files().is_empty());
}

#[tokio::test]
async fn two_downloads_at_once_share_one_transfer_and_clear_up_after_a_killed_one() {
    let hub = Hub::start(Fault::None).await;
    let folder = hub.cache.join("models").join(QWEN);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("download.partial"), b"half a model").unwrap();
    assert!(!hub.builtin.is_on_disk(QWEN));

    let download = || hub.builtin.download(QWEN, |_, _| {});
    assert_eq!(tokio::join!(download(), download()), (Ok(()), Ok(())));
    assert_eq!((hub.transfers.load(Ordering::SeqCst), hub.files()), (1, vec![QWEN_FILE.to_owned()]));
    assert_eq!(fs::read(hub.builtin.locate(QWEN).unwrap()).unwrap(), BODY);
}

#[tokio::test]
async fn an_unknown_name_lists_the_known_ones() {
    let failure = Hub::start(Fault::None).await.builtin.download("qwen", |_, _| {}).await.unwrap_err();
    assert!(failure.to_string().contains("qwen3-1.7b, smollm2-135m"), "{failure}");
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Missing,
    Damaged,
    Short,
    Endless,
    Stalled,
}

struct Hub {
    builtin: Builtin,
    cache: Utf8PathBuf,
    transfers: Arc<AtomicUsize>,
    _folder: TempDir,
}

impl Hub {
    async fn start(fault: Fault) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (_folder, cache) = temporary_folder();
        let builtin = Builtin::new(cache.clone()).with_hub(&format!("http://{}/", listener.local_addr().unwrap()));
        let transfers = Arc::new(AtomicUsize::new(0));
        let counter = transfers.clone();
        tokio::spawn(async move {
            while let Ok((connection, _)) = listener.accept().await {
                tokio::spawn(serve(connection, fault, counter.clone()));
            }
        });
        Self { builtin, cache, transfers, _folder }
    }

    fn files(&self) -> Vec<String> {
        let entries = walkdir::WalkDir::new(&self.cache).sort_by_file_name().into_iter().map(Result::unwrap);
        entries
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.file_name().display().to_string())
            .collect()
    }
}

/// Like the real hub, it states a hash and redirects to a store whose own tag is no SHA-256.
async fn serve(mut connection: TcpStream, fault: Fault, transfers: Arc<AtomicUsize>) -> std::io::Result<()> {
    let (reader, mut writer) = connection.split();
    let mut lines = BufReader::new(reader).lines();
    let request = lines.next_line().await?.unwrap_or_default();
    while lines.next_line().await?.is_some_and(|line| !line.is_empty()) {}

    let is_transfer = request.starts_with("GET /store ");
    let head = if is_transfer {
        "200 OK".to_owned()
    } else if request.starts_with("HEAD /store ") {
        format!("200 OK\r\nContent-Length: {}\r\nETag: \"{}\"", BODY.len(), "f".repeat(64))
    } else if fault == Fault::Missing || request.contains("//") {
        "404 Not Found\r\nContent-Length: 0".to_owned()
    } else {
        let sha256: String = digest(&SHA256, &BODY).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        let tag = if request.contains(".json") { "a".repeat(40) } else { sha256 };
        format!("302 Found\r\nLocation: /store\r\nContent-Length: 0\r\nX-Linked-Etag: \"{tag}\"")
    };
    writer.write_all(format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n").as_bytes()).await?;
    if !is_transfer {
        return Ok(());
    }
    transfers.fetch_add(1, Ordering::SeqCst);
    let (first_half, second_half) = BODY.split_at(BODY.len() / 2);
    writer.write_all(first_half).await?;
    match fault {
        Fault::None | Fault::Missing => writer.write_all(second_half).await,
        Fault::Damaged => writer.write_all(&vec![0; second_half.len()]).await,
        Fault::Short => Ok(()),
        Fault::Stalled => std::future::pending().await,
        Fault::Endless => loop {
            writer.write_all(second_half).await?;
        },
    }
}
