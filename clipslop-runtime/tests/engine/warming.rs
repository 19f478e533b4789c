//! The built-in model is loaded before anyone presses.
#![cfg(feature = "builtin")]

#[expect(dead_code, reason = "only a scripted model is needed here")]
#[path = "../builtin/tiny.rs"]
mod tiny;

use std::fs::File;

use camino::Utf8Path;
use clipslop_core::pipeline::Choice;
use clipslop_core::press::Input;
use clipslop_testkit::{Server, Wire};

use crate::setup::*;

#[tokio::test]
async fn the_first_press_finds_the_weights_in_memory() {
    let folder = tempfile::tempdir().unwrap();
    let [model, other] = ["tiny.gguf", "other.gguf"].map(|name| Utf8Path::from_path(folder.path()).unwrap().join(name));
    for path in [&model, &other] {
        tiny::write_scripted(path, "qwen3", &[("Ċ", "O", 50.0), ("O", "K", 50.0), ("K", "<|im_end|>", 50.0)]);
    }
    let providers = format!(
        "providers:\n  - id: 11111111-1111-1111-1111-111111111111\n    name: Tiny\n    type: builtin\n    \
         model: \"{model}\"\n"
    );
    let card = "---\nid: short\nkind: workflow\nmode: direct\nversion: 1\n---\nAnswer.\n";
    let files = [("providers.yaml", &*providers), ("system-prompt.md", "Write."), ("workflows/short.md", card)];
    let (desktop, server) = (slack(), Server::start([Wire::OpenAi.answer(REPLY)]));
    let running = Running::live(&desktop, &server, &files);

    // The engine answers this after it has begun to load, and a second load waits for its turn.
    running.engine.record_window(String::new());
    running.recordings.recv().unwrap().unwrap();
    running.models.builtin().warm(other.as_str()).await;
    let modified = model.metadata().unwrap().modified().unwrap();
    File::create(&model).unwrap().set_modified(modified).unwrap();

    running.engine.send(Input::Press(Choice { workflow: Some("short".to_owned()), ..Choice::default() }));
    assert_eq!(running.result().title, "Inserted");
    assert_eq!(desktop.world().app().text(), "OK");
}
