//! The network that Llama and Qwen3 share.
//!
//! candle's own models keep their attention cache private, so a prefix could only be kept by copying the model, and
//! its Qwen3 reserves a gigabyte for each copy. Here the cache is a value beside the weights.

use std::collections::HashMap;

use candle_core::quantized::QMatMul;
use candle_core::{DType, Device, Module, Tensor};
use candle_nn::RmsNorm;
use candle_nn::ops::softmax_last_dim;
use candle_nn::rotary_emb::{rope, rope_i};
use candle_transformers::utils::build_additive_causal_mask;

use super::Fallible;

/// The cache grows by this many positions at a time, so that a new token seldom copies it.
const CACHE_GROWTH: usize = 512;

pub struct Decoder {
    shape: Shape,
    device: Device,
    embedding: QMatMul,
    layers: Vec<Layer>,
    output_norm: RmsNorm,
    output: QMatMul,
}

pub struct Shape {
    pub is_llama: bool,
    pub layers: usize,
    pub heads: usize,
    pub key_heads: usize,
    pub head_size: usize,
    pub context: usize,
    pub norm_epsilon: f64,
    pub rope_base: f64,
    /// A Llama GGUF rotates neighbouring values; every other file pairs the two halves of a head.
    pub rope_is_interleaved: bool,
}

/// Tensors by their GGUF names.
pub type Weights = HashMap<String, QMatMul>;

/// Each layer's keys and values, as `[key head, position, head size]`.
#[derive(Default)]
pub struct Cache(HashMap<usize, [Option<Tensor>; 2]>);

struct Layer {
    attention_norm: RmsNorm,
    query: QMatMul,
    key: QMatMul,
    value: QMatMul,
    /// Qwen3 has these two and Llama does not.
    query_norm: Option<RmsNorm>,
    key_norm: Option<RmsNorm>,
    attention_output: QMatMul,
    feed_forward_norm: RmsNorm,
    gate: QMatMul,
    up: QMatMul,
    down: QMatMul,
}

/// What all layers need to know about where the tokens stand.
struct Positions {
    start: usize,
    cosines: Tensor,
    sines: Tensor,
    mask: Option<Tensor>,
}

impl Decoder {
    /// Reads `tokens` as standing at position `start`, in place of what `cache` holds from there on, and gives the
    /// state after the last one. An error from `between_layers` stops the work.
    pub fn read(
        &self,
        tokens: &[u32],
        start: usize,
        cache: &mut Cache,
        between_layers: &dyn Fn() -> Fallible<()>,
    ) -> Fallible<Tensor> {
        let positions = self.positions(start, tokens.len())?;
        let mut state = self.embedding.embedding(&Tensor::new(tokens, &self.device)?)?;
        for (index, layer) in self.layers.iter().enumerate() {
            between_layers()?;
            let input = layer.attention_norm.forward(&state)?;
            state = (state + self.attend(layer, &input, &positions, cache.0.entry(index).or_default())?)?;
            let input = layer.feed_forward_norm.forward(&state)?;
            let gated = (layer.gate.forward(&input)?.silu()? * layer.up.forward(&input)?)?;
            state = (state + layer.down.forward(&gated)?)?;
        }
        Ok(state.narrow(0, tokens.len() - 1, 1)?)
    }

    /// Every token's score for coming next.
    pub fn logits(&self, state: &Tensor) -> Fallible<Vec<f32>> {
        Ok(self.output.forward(&self.output_norm.forward(state)?)?.flatten_all()?.to_vec1()?)
    }

    pub fn context(&self) -> usize {
        self.shape.context
    }

    /// Whether the model is of SmolLM2-360M's size or less. Every Qwen3 is larger.
    pub fn is_toy(&self) -> bool {
        self.shape.is_llama && self.shape.heads * self.shape.head_size < 1024
    }

    pub fn new(shape: Shape, mut weights: Weights, device: Device) -> Fallible<Self> {
        let norm = |weight| match weight {
            QMatMul::Tensor(weight) => Ok(RmsNorm::new(weight, shape.norm_epsilon)),
            _ => Err("a normalisation tensor is quantized"),
        };
        let mut take = |name: &str| weights.remove(&format!("{name}.weight")).ok_or(format!("it has no `{name}`"));
        let embedding = take("token_embd")?;
        let output = take("output").unwrap_or_else(|_| embedding.clone());
        let output_norm = norm(take("output_norm")?)?;
        let mut layers = Vec::new();
        for index in 0..shape.layers {
            let mut take = |part| take(&format!("blk.{index}.{part}"));
            layers.push(Layer {
                attention_norm: norm(take("attn_norm")?)?,
                query: take("attn_q")?,
                key: take("attn_k")?,
                value: take("attn_v")?,
                query_norm: take("attn_q_norm").ok().map(norm).transpose()?,
                key_norm: take("attn_k_norm").ok().map(norm).transpose()?,
                attention_output: take("attn_output")?,
                feed_forward_norm: norm(take("ffn_norm")?)?,
                gate: take("ffn_gate")?,
                up: take("ffn_up")?,
                down: take("ffn_down")?,
            });
        }
        // Without its biases or its scaled positions a model would still run, and write nonsense.
        if let Some(name) = weights.keys().min() {
            return Err(format!("its tensor `{name}` is not supported").into());
        }
        if shape.key_heads == 0 || !shape.heads.is_multiple_of(shape.key_heads) {
            return Err("its head counts do not fit each other".into());
        }
        Ok(Self { shape, device, embedding, layers, output_norm, output })
    }

    fn positions(&self, start: usize, count: usize) -> Fallible<Positions> {
        let Shape { head_size, rope_base, .. } = self.shape;
        let frequency = |pair: usize| rope_base.powf(-2.0 * pair as f64 / head_size as f64);
        let angles = (start..start + count)
            .flat_map(|position| (0..head_size / 2).map(move |pair| (position as f64 * frequency(pair)) as f32));
        let angles = Tensor::from_iter(angles, &self.device)?.reshape((count, head_size / 2))?;
        let mask = (count > 1).then(|| build_additive_causal_mask(count, start, None, &self.device, DType::F32));
        Ok(Positions { start, cosines: angles.cos()?, sines: angles.sin()?, mask: mask.transpose()? })
    }

    fn attend(
        &self,
        layer: &Layer,
        input: &Tensor,
        positions: &Positions,
        [cached_keys, cached_values]: &mut [Option<Tensor>; 2],
    ) -> candle_core::Result<Tensor> {
        let Shape { heads, key_heads, head_size, rope_is_interleaved, .. } = self.shape;
        let count = input.dim(0)?;
        let by_head = |projection: &QMatMul| {
            projection.forward(input)?.reshape((count, (), head_size))?.transpose(0, 1)?.contiguous()
        };
        let rotated = |projection, norm: &Option<RmsNorm>| {
            let heads = norm.as_ref().forward(&by_head(projection)?)?.unsqueeze(0)?;
            let rotate = if rope_is_interleaved { rope_i } else { rope };
            rotate(&heads, &positions.cosines, &positions.sines)?.squeeze(0)
        };
        let keys = remember(cached_keys, &rotated(&layer.key, &layer.key_norm)?, positions.start)?;
        let values = remember(cached_values, &by_head(&layer.value)?, positions.start)?;

        // The heads that share a key head are stacked as rows, so the cache is never repeated for them.
        let rows = heads / key_heads * count;
        let queries = (rotated(&layer.query, &layer.query_norm)? / (head_size as f64).sqrt())?;
        let mut scores = queries.reshape((key_heads, rows, head_size))?.matmul(&keys.t()?)?;
        if let Some(mask) = &positions.mask {
            scores = scores.reshape((1, heads, count, ()))?.broadcast_add(mask)?.reshape((key_heads, rows, ()))?;
        }
        let mixed = softmax_last_dim(&scores)?.matmul(&values)?.reshape((heads, count, head_size))?;
        layer.attention_output.forward(&mixed.transpose(0, 1)?.reshape((count, heads * head_size))?)
    }
}

/// Writes `new` at position `start`, and gives everything up to its end.
fn remember(cached: &mut Option<Tensor>, new: &Tensor, start: usize) -> candle_core::Result<Tensor> {
    let (key_heads, count, head_size) = new.dims3()?;
    let end = start + count;
    let buffer = match cached {
        Some(buffer) if buffer.dim(1)? >= end => buffer,
        _ => {
            let shape = (key_heads, end.next_multiple_of(CACHE_GROWTH), head_size);
            let larger = Tensor::zeros(shape, DType::F32, new.device())?;
            if let Some(smaller) = cached {
                larger.slice_set(smaller, 1, 0)?;
            }
            cached.insert(larger)
        }
    };
    buffer.slice_set(new, 1, start)?;
    buffer.narrow(1, 0, end)
}
