//! Picks each next token.

use candle_core::{Device, Tensor};
use candle_transformers::generation::{LogitsProcessor, Sampling};

use super::Fallible;
use super::chat::Chat;

/// An answer loops when it ends in this many copies of one passage...
const LOOP_COPIES: usize = 3;
/// ...and they span this many tokens, which the zeros of a number or a row of dots do not.
const LOOP_MIN_TOKENS: usize = 32;
const LOOP_MAX_PERIOD: usize = 128;
/// What each loop adds to the score of ending the answer.
const END_BONUS: f32 = 4.0;
/// What each token of a brief answer adds to it.
const BREVITY_BONUS: f32 = 0.15;

pub struct Sampler<'a> {
    chat: &'a Chat,
    prompt: &'a [u32],
    picker: LogitsProcessor,
    answer: Vec<u32>,
    end_bonus: f32,
    is_brief: bool,
}

impl<'a> Sampler<'a> {
    /// The next token, or none at the end of the answer.
    ///
    /// There is no standing penalty on repeats, as that would respell the names and numbers that a reply has to copy.
    pub fn next(&mut self, mut logits: Vec<f32>) -> Fallible<Option<u32>> {
        let looping = self.token_that_loops();
        if looping.is_some() {
            self.end_bonus += END_BONUS;
        }
        for &token in self.chat.control.iter().chain(&looping) {
            if let Some(logit) = logits.get_mut(token as usize) {
                *logit = if token == self.chat.turn_end { *logit + self.end_bonus } else { f32::NEG_INFINITY };
            }
        }
        let token = self.picker.sample(&Tensor::new(logits, &Device::Cpu)?)?;
        self.answer.push(token);
        if self.is_brief {
            self.end_bonus += BREVITY_BONUS;
        }
        Ok((token != self.chat.turn_end).then_some(token))
    }

    pub fn new(chat: &'a Chat, prompt: &'a [u32], temperature: f64, seed: u64, is_brief: bool) -> Self {
        // The limits are those that Qwen3's makers advise when it does not think.
        let sampling =
            if temperature < 0.01 { Sampling::ArgMax } else { Sampling::TopKThenTopP { k: 20, p: 0.8, temperature } };
        let picker = LogitsProcessor::from_sampling(seed, sampling);
        Self { chat, prompt, picker, answer: Vec::new(), end_bonus: 0.0, is_brief }
    }

    /// The token that would take a loop round again. A repetition that the prompt holds too is being copied.
    fn token_that_loops(&self) -> Option<u32> {
        (1..=LOOP_MAX_PERIOD).find_map(|period| {
            let start = self.answer.len().checked_sub(LOOP_MIN_TOKENS.max(period * LOOP_COPIES))?;
            let tail = &self.answer[start..];
            let repeats = tail[period..] == tail[..tail.len() - period];
            let is_copied = || self.prompt.windows(tail.len()).any(|window| window == tail);
            (repeats && !is_copied()).then(|| tail[tail.len() - period])
        })
    }
}
