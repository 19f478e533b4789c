//! A store that stays open while its files change.

use std::fs;
use std::sync::Arc;

use camino::Utf8Path;
use clipslop_runtime::disk;
use clipslop_runtime::locations::Locations;
use clipslop_runtime::store::Store;
use tempfile::TempDir;

fn open(folder: &TempDir) -> Store {
    Store::open(Locations::within(Utf8Path::from_path(folder.path()).unwrap())).unwrap()
}

#[test]
fn the_home_is_read_again_only_when_a_file_is_edited_added_or_removed() {
    let folder = TempDir::new().unwrap();
    let mut store = open(&folder);
    assert!(Arc::ptr_eq(&store.home(), &store.home()));

    fs::write(store.root().join("config.yaml"), "no_cloud: [a.example]").unwrap();
    assert_eq!(store.home().config.no_cloud.entries(), ["a.example"]);

    let card = store.root().join("workflows/base/mine.md");
    fs::write(&card, "---\nid: mine\nkind: workflow\nmode: direct\nversion: 1\n---").unwrap();
    assert!(store.home().catalog.get("mine").is_some());
    fs::remove_file(card).unwrap();
    assert!(store.home().catalog.get("mine").is_none());
}

#[test]
fn a_replacement_with_the_same_size_and_date_is_noticed() {
    let folder = TempDir::new().unwrap();
    let mut store = open(&folder);
    for site in ["a.example", "b.example"] {
        let path = store.root().join("config.yaml");
        disk::replace(&path, &format!("no_cloud: [{site}]")).unwrap();
        fs::File::open(path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(store.home().config.no_cloud.entries(), [site]);
    }
}

#[test]
fn a_file_past_the_limit_or_a_link_loop_is_reported_and_the_rest_loads() {
    let folder = TempDir::new().unwrap();
    let mut store = open(&folder);
    fs::File::create(store.root().join("workflows/huge.md")).unwrap().set_len(9 << 20).unwrap();
    std::os::unix::fs::symlink("..", store.root().join("workflows/base/again")).unwrap();
    let home = store.home();
    let problems: Vec<String> = home.problems.iter().map(ToString::to_string).collect();
    assert_eq!(
        (&problems[..], home.catalog.workflows().len()),
        (&["workflows/huge.md: it is over the limit of 8 MB".into()][..], 11)
    );
}

#[test]
fn a_log_line_starts_afresh_after_a_torn_one() {
    let folder = TempDir::new().unwrap();
    let path = open(&folder).root().join("torn.jsonl");
    fs::write(&path, "{\"half").unwrap();
    disk::append_json(&path, &[1]).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), "{\"half\n[1]\n");
}
