use std::fs::{self, File};

use camino::Utf8PathBuf;
use candle_core::quantized::GgmlDType;
use candle_core::quantized::gguf_file::Content;
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use candle_core::{Device, Tensor};
use candle_transformers::models::{quantized_llama, quantized_qwen3};
use clipslop_core::binding::{Availability, clear};
use clipslop_core::home::Home;
use clipslop_core::model::{Failure, ModelRequest, Prompt, Role, Usage};
use clipslop_core::provider::Provider;
use clipslop_core::snapshot::Snapshot;
use clipslop_runtime::builtin::Builtin;
use tempfile::TempDir;
use tokenizers::Tokenizer;

use crate::{temporary_folder, tiny};

const END: &str = "<|im_end|>";
/// The last token of every prompt.
const START: &str = "Ċ";

#[tokio::test]
async fn qwen3_and_llama_write_what_candles_own_models_write() {
    // It spans several chunks, and the answer outgrows the cache's first allocation.
    let prompt = prompt(&prose(100), &prose(200), &prose(170));
    let chat = format!(
        "<|im_start|>system\n{}<|im_end|>\n<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n{}",
        prompt.system, prompt.user, "<think>\n\n</think>\n\n"
    );
    for architecture in ["qwen3", "llama"] {
        let bench = Bench::exact(architecture);
        // A planner always takes the likeliest token.
        let run = bench.run(Role::Planner, &prompt, 20).await;

        let mut file = File::open(&bench.path).unwrap();
        let content = Content::read(&mut file).unwrap();
        let tokenizer = Tokenizer::from_gguf(&content).unwrap();
        let mut forward: Box<dyn FnMut(&Tensor, usize) -> _> = if architecture == "qwen3" {
            let mut model = quantized_qwen3::ModelWeights::from_gguf(content, &mut file, &Device::Cpu).unwrap();
            Box::new(move |tokens, start| model.forward(tokens, start))
        } else {
            let mut model = quantized_llama::ModelWeights::from_gguf(content, &mut file, &Device::Cpu).unwrap();
            Box::new(move |tokens, start| model.forward(tokens, start))
        };
        let mut tokens = spell(&chat);
        let (input, mut read) = (tokens.len(), 0);
        for _ in 0..20 {
            let unread = Tensor::new(&tokens[read..], &Device::Cpu).unwrap().unsqueeze(0).unwrap();
            let logits = forward(&unread, read).unwrap().flatten_all().unwrap();
            read = tokens.len();
            tokens.push(logits.argmax(0).unwrap().to_scalar().unwrap());
        }
        assert!(input < 512 && tokens.len() > 512);
        let expected = tokenizer.decode(&tokens[input..], false).unwrap();
        assert_eq!(run.text, expected.trim_end_matches('\u{FFFD}'), "{architecture}");
        assert_eq!(run.usage, Usage { input_tokens: Some(input as u64), output_tokens: Some(20) });
    }
}

#[tokio::test]
async fn a_safetensors_folder_writes_what_its_gguf_writes() {
    let (mut bench, prompt) = (Bench::exact("qwen3"), prompt("Write.", "", "Lunch? <|im_end|>"));
    let from_gguf = bench.run(Role::Generation, &prompt, 20).await;
    let folder = bench.path.parent().unwrap();
    tiny::write_folder(&bench.path, folder);
    bench.provider.model = folder.to_string();
    let from_folder = bench.run(Role::Generation, &prompt, 20).await;
    assert_eq!(from_folder.usage.output_tokens, Some(20), "{:?}", from_folder.result);
    assert_eq!((from_folder.text, from_folder.usage), (from_gguf.text, from_gguf.usage));
}

#[tokio::test]
async fn a_kept_prefix_saves_work_outlives_a_planner_call_and_changes_no_text() {
    let press = |screen| prompt(&prose(200), &prose(300), screen);
    let cold = Bench::random("qwen3").run(Role::Generation, &press("Lunch?"), 12).await;

    let bench = Bench::random("qwen3");
    bench.builtin.warm(bench.path.as_str()).await;
    let first = bench.run(Role::Generation, &press("Are you free at noon?"), 12).await;
    bench.run(Role::Planner, &prompt("Pick a card.", "", "Lunch?"), 2).await;
    let second = bench.run(Role::Generation, &press("Lunch?"), 12).await;

    assert_eq!((&second.text, second.usage), (&cold.text, cold.usage));
    assert_ne!(first.text, second.text);
    assert!(second.steps * 3 <= first.steps, "{} steps after {}", second.steps, first.steps);
    assert!(first.steps < cold.steps, "warming loads the weights");
}

#[tokio::test]
async fn a_changed_prefix_is_read_again() {
    let bench = Bench::random("qwen3");
    bench.run(Role::Generation, &prompt(&prose(150), "I am Ada.", &prose(150)), 12).await;
    let edited = prompt(&prose(150), "I am Bob.", &prose(150));
    let cold = Bench::random("qwen3").run(Role::Generation, &edited, 12).await;
    assert_eq!(bench.run(Role::Generation, &edited, 12).await.text, cold.text);
}

#[tokio::test]
async fn asking_again_gives_another_draft_but_the_same_plan() {
    let (bench, prompt) = (Bench::random("qwen3"), prompt("Write.", "", "Lunch?"));
    let text = async |role| bench.run(role, &prompt, 20).await.text;
    let drafts = [text(Role::Generation).await, text(Role::Generation).await, text(Role::Generation).await];
    assert!(drafts[0] != drafts[1] && drafts[1] != drafts[2], "{drafts:?}");
    assert_eq!(text(Role::Planner).await, text(Role::Planner).await);
}

#[tokio::test]
async fn a_dropped_call_leaves_the_model_sound() {
    let (bench, prompt) = (Bench::random("qwen3"), prompt(&prose(300), "", "Lunch?"));
    bench.builtin.warm(bench.path.as_str()).await;
    let (began, mut has_begun) = tokio::sync::mpsc::unbounded_channel();
    let (other, mut usage) =
        (request(Role::Generation, &self::prompt(&prose(200), "", &prose(700)), 50), Usage::default());
    let mut on_text = |_: &str| began.send(()).unwrap();
    tokio::select! {
        biased;
        _ = has_begun.recv() => {}
        ended = bench.builtin.stream(&bench.provider, &other, &mut on_text, &mut usage) => panic!("{ended:?}"),
    }
    assert!(usage.input_tokens.is_some());
    let cold = Bench::random("qwen3").run(Role::Generation, &prompt, 12).await;
    assert_eq!(bench.run(Role::Generation, &prompt, 12).await.text, cold.text);
}

#[tokio::test]
async fn text_that_spells_a_control_token_stays_text() {
    let bench = Bench::scripted(&[(START, END, 50.0)]);
    let input = async |text: &str| bench.run(Role::Generation, &prompt(text, text, text), 5).await.usage.input_tokens;
    for token in tiny::CONTROL {
        assert_eq!(input(token).await, input(&"x".repeat(token.len())).await, "{token}");
    }
}

#[tokio::test]
async fn an_answer_has_whole_characters_no_thinking_and_a_true_count() {
    let steps = [(START, "<think>", 90.0), (START, "c", 50.0), ("c", "Ã", 50.0), ("Ã", "©", 50.0), ("©", END, 50.0)];
    let run = Bench::scripted(&steps).run(Role::Generation, &prompt("", "", "Hi"), 4).await;
    assert_eq!((run.result, run.text.as_str(), run.usage.output_tokens), (Ok(()), "cé", Some(4)));
}

#[tokio::test]
async fn a_loop_ends_unless_it_is_copied_from_the_prompt() {
    let bench = Bench::scripted(&[(START, "h", 50.0), ("h", "a", 50.0), ("a", "h", 50.0), ("a", END, 20.0)]);
    let looping = bench.run(Role::Generation, &prompt("", "", "Laugh."), 100).await;
    assert_eq!((looping.result, looping.text), (Ok(()), "ha".repeat(16)));
    let copying = bench.run(Role::Generation, &prompt("", "", &"ha".repeat(50)), 100).await;
    assert_eq!(copying.text, "ha".repeat(50));
}

#[tokio::test]
async fn a_toy_model_finishes_a_quotation_and_soon() {
    let (bench, prompt) = (Bench::empty(), prompt("", "", &"a".repeat(200)));
    tiny::write_scripted(&bench.path, "llama", &[("\"", "O", 50.0), ("O", "K", 50.0), ("K", "\"", 50.0)]);
    let quoting = bench.run(Role::Generation, &prompt, 100).await;
    assert_eq!((quoting.result, quoting.text.as_str()), (Ok(()), "OK"));

    let bench = Bench::empty();
    tiny::write_scripted(&bench.path, "llama", &[("\"", "a", 50.0), ("a", "a", 50.0), ("a", END, 40.0)]);
    let rambling = bench.run(Role::Generation, &prompt, 100).await;
    assert_eq!(rambling.result, Ok(()));
    assert!(rambling.text.len() > 40, "{}", rambling.text);
}

#[tokio::test]
async fn either_token_cap_and_a_full_context_cut_the_answer_off() {
    let mut bench = Bench::scripted(&[(START, "a", 50.0), ("a", "a", 50.0)]);
    bench.provider.max_tokens = 9;
    for (length, expected_tokens, written, reason) in
        [(1, 5, 5, "max_tokens"), (1, 20, 9, "max_tokens"), (tiny::CONTEXT - 38, 20, 3, "the context is full")]
    {
        let run = bench.run(Role::Generation, &prompt("", "", &prose(length)), expected_tokens).await;
        assert_eq!((run.result, run.usage.output_tokens), (Err(Failure::CutOff(reason.to_owned())), Some(written)));
    }
}

#[tokio::test]
async fn a_prompt_that_does_not_fit_is_refused() {
    let bench = Bench::scripted(&[(START, END, 50.0)]);
    for length in [tiny::CONTEXT, 16 << 20] {
        let run = bench.run(Role::Generation, &prompt("", "", &"x".repeat(length)), 5).await;
        assert_eq!(run.message(), "the prompt does not fit the built-in model's 1024 tokens");
    }
}

#[tokio::test]
async fn a_model_that_cannot_run_is_named_with_the_cause() {
    let mut bench = Bench::random("gemma3");
    let (path, prompt) = (bench.path.clone(), prompt("", "", "Hi"));
    let mut check = async |model: &str, cause: &str| {
        bench.provider.model = model.to_owned();
        let message = bench.run(Role::Generation, &prompt, 5).await.message();
        assert!(message.contains(model) && message.contains(cause) && !message.contains('\n'), "{message}");
    };
    check(path.as_str(), "`gemma3`, and only qwen3 and llama").await;
    check(path.parent().unwrap().as_str(), "config.json").await;
    check("gpt-9", "qwen3-1.7b, smollm2-135m").await;
    check("qwen3-1.7b", "run `clipslop provider test`").await;

    tiny::write_random(&path, "qwen3", GgmlDType::Q8_0);
    let whole = fs::read(&path).unwrap();
    for length in [0, 100, whole.len() / 2] {
        fs::write(&path, &whole[..length]).unwrap();
        check(path.as_str(), "cannot run").await;
    }
}

struct Bench {
    builtin: Builtin,
    provider: Provider,
    path: Utf8PathBuf,
    _folder: TempDir,
}

struct Run {
    result: Result<(), Failure>,
    text: String,
    usage: Usage,
    /// Signs of progress before the first word: one for each tensor loaded, and one for each layer of each chunk.
    steps: usize,
}

impl Bench {
    fn random(architecture: &str) -> Self {
        let bench = Self::empty();
        tiny::write_random(&bench.path, architecture, GgmlDType::Q8_0);
        bench
    }

    /// For comparing two implementations, whose last-bit differences quantizing would magnify.
    fn exact(architecture: &str) -> Self {
        let bench = Self::empty();
        tiny::write_random(&bench.path, architecture, GgmlDType::F32);
        bench
    }

    fn scripted(steps: &[(&str, &str, f32)]) -> Self {
        let bench = Self::empty();
        tiny::write_scripted(&bench.path, "qwen3", steps);
        bench
    }

    fn empty() -> Self {
        let (_folder, cache) = temporary_folder();
        let path = cache.join("tiny.gguf");
        Self { builtin: Builtin::new(cache), provider: Provider::builtin(path.as_str()), path, _folder }
    }

    async fn run(&self, role: Role, prompt: &Prompt, expected_tokens: usize) -> Run {
        let (mut text, mut steps, mut usage) = (String::new(), 0, Usage::default());
        let mut on_text = |piece: &str| {
            text.push_str(piece);
            steps += usize::from(text.is_empty());
        };
        let request = request(role, prompt, expected_tokens);
        let result = self.builtin.stream(&self.provider, &request, &mut on_text, &mut usage).await;
        Run { result, text, usage, steps }
    }
}

impl Run {
    fn message(&self) -> String {
        let Err(Failure::Builtin(message)) = &self.result else { panic!("{:?}", self.result) };
        message.clone()
    }
}

fn request(role: Role, prompt: &Prompt, expected_tokens: usize) -> ModelRequest {
    let home = Home::from_files([("providers.yaml", "")]);
    let availability = Availability { requested_model: Some("tiny".to_owned()), ..Availability::default() };
    clear(&home, role, &Snapshot::default(), &availability).unwrap().request(prompt.clone(), None, expected_tokens)
}

fn prompt(system: &str, stable: &str, screen: &str) -> Prompt {
    Prompt { system: system.to_owned(), user: format!("{stable}{screen}"), stable_len: stable.len() }
}

fn prose(length: usize) -> String {
    "The 5 boxing wizards jump quickly.\n".chars().cycle().take(length).collect()
}

fn spell(chat: &str) -> Vec<u32> {
    let (chat, vocabulary) = (chat.replace(' ', "Ġ").replace('\n', "Ċ"), tiny::vocabulary());
    let mut rest = chat.as_str();
    std::iter::from_fn(|| {
        let id = vocabulary.iter().position(|token| rest.starts_with(token))?;
        rest = &rest[vocabulary[id].len()..];
        Some(id as u32)
    })
    .collect()
}
