//! The work of the model's thread, and what it keeps from one call to the next.

use std::collections::HashMap;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use candle_core::Tensor;
use clipslop_core::model::{Failure, Prompt, Role, Usage};

use super::Fallible;
use super::chat::{Chat, Tokens};
use super::decoder::{Cache, Decoder};
use super::load::load;
use super::sampler::Sampler;

/// One may write while another plans.
const MODELS_KEPT: usize = 2;
/// The cache of `qwen3-1.7b` takes 3.8 GB at this length.
const MAX_CONTEXT: usize = 16_384;
/// No real text has tokens this long on average, so a larger prompt is refused without being encoded.
const MAX_BYTES_PER_TOKEN: usize = 16;
const CHUNK_TOKENS: usize = 128;
const FIRST_DRAFT_TEMPERATURE: f64 = 0.3;
const REDRAFT_TEMPERATURE: f64 = 0.7;
/// Left to itself, a toy model recites its prompt up to the token cap. It can finish a quotation, though.
const TOY_LEAD_IN: &str = "Sure! You could answer: \"";

pub struct Job {
    pub role: Role,
    pub prompt: Prompt,
    pub max_tokens: usize,
    pub temperature: Option<f64>,
}

pub enum Event {
    Progress,
    Text(String),
    Used(Usage),
    Ended(Result<(), Failure>),
}

/// Fails once nobody listens.
type Report<'a> = &'a (dyn Fn(Event) -> Fallible<()> + Sync);

/// The loaded models, the last used one last.
#[derive(Default)]
pub struct Engine(Vec<Model>);

struct Model {
    source: (Utf8PathBuf, SystemTime),
    chat: Chat,
    decoder: Decoder,
    /// Each role has its own, so that planning leaves the writing prompt in place.
    memories: HashMap<Role, Memory>,
}

#[derive(Default)]
struct Memory {
    cache: Cache,
    /// The pieces of a prompt that `cache` begins with.
    chunks: Vec<Vec<u32>>,
    /// The last prompt that got an answer, and how many answers in a row.
    answered: (Vec<u32>, u64),
}

impl Engine {
    /// Without a job, this only loads the model.
    pub fn run(&mut self, path: &Utf8Path, job: Option<Job>, report: Report) -> Fallible<()> {
        let source = (path.to_owned(), path.metadata()?.modified()?);
        let model = match self.0.iter().position(|model| model.source == source) {
            Some(index) => self.0.remove(index),
            None => {
                self.0.drain(..self.0.len().saturating_sub(MODELS_KEPT - 1));
                // A cancelled call still loads to the end: the press that follows a planner needs the same weights.
                let (chat, decoder) = load(path, &|| drop(report(Event::Progress)))?;
                Model { source, chat, decoder, memories: HashMap::new() }
            }
        };
        let model = self.0.push_mut(model);
        job.map_or(Ok(()), |job| candle_core::utils::with_threadpool(|| model.answer(&job, report)))
    }
}

impl Model {
    fn answer(&mut self, job: &Job, report: Report) -> Fallible<()> {
        let context = self.decoder.context().min(MAX_CONTEXT);
        let is_quoting = self.decoder.is_toy() && job.role == Role::Generation;
        let prompt = self.encode_within(&job.prompt, if is_quoting { TOY_LEAD_IN } else { "" }, context)?;
        let input_tokens = Some(prompt.all.len() as u64);
        let used = |output: usize| report(Event::Used(Usage { input_tokens, output_tokens: Some(output as u64) }));
        used(0)?;

        let memory = self.memories.entry(job.role).or_default();
        let mut state = memory.prefill(&self.decoder, &prompt, report)?;
        let earlier_drafts = if memory.answered.0 == prompt.all { memory.answered.1 } else { 0 };
        memory.answered = (prompt.all.clone(), earlier_drafts + 1);
        let temperature = match (job.role, earlier_drafts) {
            (Role::Planner, _) => 0.0,
            (_, 0) => job.temperature.unwrap_or(FIRST_DRAFT_TEMPERATURE),
            _ => job.temperature.unwrap_or(REDRAFT_TEMPERATURE),
        };

        let mut sampler = Sampler::new(&self.chat, &prompt.all, temperature, earlier_drafts, is_quoting);
        let mut text = self.chat.tokenizer.decode_stream(false);
        let limit = job.max_tokens.min(context - prompt.all.len());
        for written in 0..limit {
            let token = sampler.next(self.decoder.logits(&state)?)?;
            used(written + 1)?;
            let Some(token) = token else { return Ok(()) };
            let piece = text.step(token)?.unwrap_or_default();
            if is_quoting && let Some((last_words, _)) = piece.split_once(['"', '”']) {
                return report(Event::Text(last_words.to_owned()));
            }
            report(Event::Text(piece))?;
            state = self.decoder.read(&[token], prompt.all.len() + written, &mut memory.cache, &|| Ok(()))?;
        }
        let reason = if limit == job.max_tokens { "max_tokens" } else { "the context is full" };
        Err(Failure::CutOff(reason.to_owned()).into())
    }

    fn encode_within(&self, prompt: &Prompt, lead_in: &str, context: usize) -> Fallible<Tokens> {
        if prompt.system.len() + prompt.user.len() <= context * MAX_BYTES_PER_TOKEN {
            let tokens = self.chat.encode(prompt, lead_in)?;
            if tokens.all.len() < context {
                return Ok(tokens);
            }
        }
        Err(Failure::Builtin(format!("the prompt does not fit the built-in model's {context} tokens")).into())
    }
}

impl Memory {
    /// Reads what the cache lacks of `prompt`. Only whole chunks are reused, and a prompt is always cut at the same
    /// places, so the arithmetic, and with it the answer, is that of a cold run.
    fn prefill(&mut self, decoder: &Decoder, prompt: &Tokens, report: Report) -> Fallible<Tensor> {
        let (stable, rest) = prompt.all.split_at(prompt.stable);
        let mut chunks: Vec<&[u32]> = stable.chunks(CHUNK_TOKENS).chain(rest.chunks(CHUNK_TOKENS)).collect();
        // The last chunk is always read, for the state that it ends in.
        let last = chunks.pop().ok_or("the prompt has no tokens")?;
        let kept = self.chunks.iter().zip(&chunks).take_while(|(cached, chunk)| cached == *chunk).count();
        self.chunks.truncate(kept);

        let progress = || report(Event::Progress);
        let mut start = self.chunks.iter().map(Vec::len).sum();
        for chunk in &chunks[kept..] {
            decoder.read(chunk, start, &mut self.cache, &progress)?;
            self.chunks.push(chunk.to_vec());
            start += chunk.len();
        }
        decoder.read(last, start, &mut self.cache, &progress)
    }
}
