//! The models that have a name, and where their files are.

use camino::{Utf8Path, Utf8PathBuf};
use clipslop_core::model::Failure;
use clipslop_core::provider::DEFAULT_BUILTIN_MODEL;

pub fn find(model: &str) -> Result<Source, Failure> {
    let model = model.trim();
    if let Some(known) = KNOWN.iter().find(|known| known.name.eq_ignore_ascii_case(model)) {
        return Ok(Source::Hub(known));
    }
    let in_home = |rest| Utf8PathBuf::try_from(dirs::home_dir()?.join(rest)).ok();
    let path = model.strip_prefix("~/").and_then(in_home).unwrap_or_else(|| model.into());
    if path.is_file() || path.is_dir() {
        return Ok(Source::Path(path));
    }
    let names = KNOWN.map(|known| known.name).join(", ");
    Err(Failure::Builtin(format!(
        "`{model}` is neither a built-in model ({names}) nor the path of a GGUF file or a safetensors folder"
    )))
}

pub enum Source {
    Hub(&'static Known),
    Path(Utf8PathBuf),
}

pub struct Known {
    pub name: &'static str,
    pub repository: &'static str,
    /// A commit, so that a name means the same weights on every machine.
    pub revision: &'static str,
    pub files: &'static [&'static str],
}

const KNOWN: [Known; 2] = [
    Known {
        name: DEFAULT_BUILTIN_MODEL,
        repository: "unsloth/Qwen3-1.7B-GGUF",
        revision: "d7f544eead698dbd1f15126ef60b45a1e1933222",
        files: &["Qwen3-1.7B-Q4_K_M.gguf"],
    },
    Known {
        name: "smollm2-135m",
        repository: "HuggingFaceTB/SmolLM2-135M-Instruct",
        revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        files: &["config.json", "tokenizer.json", "model.safetensors"],
    },
];

impl Known {
    pub fn folder(&self, models_dir: &Utf8Path) -> Utf8PathBuf {
        models_dir.join(self.name)
    }

    /// What to load, once every file is there.
    pub fn location(&self, models_dir: &Utf8Path) -> Option<Utf8PathBuf> {
        let folder = self.folder(models_dir);
        self.files.iter().all(|file| folder.join(file).is_file()).then(|| match self.files {
            [only] => folder.join(only),
            _ => folder.clone(),
        })
    }
}
