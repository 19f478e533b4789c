//! GGUF files small enough to run unoptimised. Each ASCII character is one token.

use std::fs::File;

use camino::Utf8Path;
use candle_core::quantized::gguf_file::{self, Value};
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use candle_core::quantized::{GgmlDType, QTensor};
use candle_core::{Device, Tensor};
use tokenizers::Tokenizer;

pub const CONTEXT: usize = 1024;
pub const CONTROL: [&str; 4] = ["<|im_start|>", "<|im_end|>", "<think>", "</think>"];
const WIDTH: usize = 32;
const HEADS: usize = 2;
const LAYERS: usize = 2;

/// In the byte-level alphabet: a space, a line break and the two bytes of `é` follow ASCII.
pub fn vocabulary() -> Vec<String> {
    CONTROL.map(String::from).into_iter().chain(('!'..='~').chain("ĠĊÃ©".chars()).map(String::from)).collect()
}

pub fn id(token: &str) -> usize {
    vocabulary().iter().position(|known| known == token).unwrap()
}

/// A model whose gibberish depends on the whole prompt. It has no reason to stop.
pub fn write_random(path: &Utf8Path, architecture: &str, kind: GgmlDType) {
    let mut state = 7_u32;
    let mut noise = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 23) as f32 - 1.0
    };
    let (words, head) = (vocabulary().len(), head_size(architecture));
    let mut shapes = vec![("token_embd".to_owned(), vec![words, WIDTH]), ("output_norm".to_owned(), vec![WIDTH])];
    shapes.push(("output".to_owned(), vec![words, WIDTH]));
    for layer in 0..LAYERS {
        let mut parts = vec![
            ("attn_norm", vec![WIDTH]),
            ("attn_q", vec![HEADS * head, WIDTH]),
            ("attn_k", vec![head, WIDTH]),
            ("attn_v", vec![head, WIDTH]),
            ("attn_output", vec![WIDTH, HEADS * head]),
            ("ffn_norm", vec![WIDTH]),
            ("ffn_gate", vec![2 * WIDTH, WIDTH]),
            ("ffn_up", vec![2 * WIDTH, WIDTH]),
            ("ffn_down", vec![WIDTH, 2 * WIDTH]),
        ];
        if architecture == "qwen3" {
            parts.extend([("attn_q_norm", vec![head]), ("attn_k_norm", vec![head])]);
        }
        shapes.extend(parts.into_iter().map(|(part, shape)| (format!("blk.{layer}.{part}"), shape)));
    }
    let tensors = shapes.into_iter().map(|(name, shape)| {
        let is_norm = shape.len() == 1;
        let mut values: Vec<f32> = (0..shape.iter().product()).map(|_| f32::from(is_norm) + 0.4 * noise()).collect();
        if name == "output" {
            values[..CONTROL.len() * WIDTH].fill(0.0);
        }
        (name, tensor(values, &shape, if is_norm { GgmlDType::F32 } else { kind }))
    });
    write(path, architecture, LAYERS, tensors.collect());
}

/// A model that sees only the last token. Each step is a token, one that may follow it, and that one's score.
pub fn write_scripted(path: &Utf8Path, architecture: &str, steps: &[(&str, &str, f32)]) {
    let words = vocabulary().len();
    let identity = (0..words * words).map(|index| f32::from(index / words == index % words)).collect();
    let mut output = vec![0.0; words * words];
    for &(last, next, score) in steps {
        output[id(next) * words + id(last)] = score;
    }
    let tensors = [
        ("token_embd", tensor(identity, &[words, words], GgmlDType::F32)),
        ("output_norm", tensor(vec![(words as f32).sqrt().recip(); words], &[words], GgmlDType::F32)),
        ("output", tensor(output, &[words, words], GgmlDType::F32)),
    ];
    write(path, architecture, 0, tensors.map(|(name, tensor)| (name.to_owned(), tensor)).into());
}

/// The Qwen3 model of `gguf` as its makers would publish it.
pub fn write_folder(gguf: &Utf8Path, folder: &Utf8Path) {
    let mut file = File::open(gguf).unwrap();
    let content = gguf_file::Content::read(&mut file).unwrap();
    let outer = [("token_embd", "model.embed_tokens"), ("output_norm", "model.norm"), ("output", "lm_head")];
    let mut names = outer.map(|(from, to)| (from.to_owned(), to.to_owned())).to_vec();
    for (from, to) in [
        ("attn_norm", "input_layernorm"),
        ("attn_q", "self_attn.q_proj"),
        ("attn_k", "self_attn.k_proj"),
        ("attn_v", "self_attn.v_proj"),
        ("attn_q_norm", "self_attn.q_norm"),
        ("attn_k_norm", "self_attn.k_norm"),
        ("attn_output", "self_attn.o_proj"),
        ("ffn_norm", "post_attention_layernorm"),
        ("ffn_gate", "mlp.gate_proj"),
        ("ffn_up", "mlp.up_proj"),
        ("ffn_down", "mlp.down_proj"),
    ] {
        names.extend((0..LAYERS).map(|layer| (format!("blk.{layer}.{from}"), format!("model.layers.{layer}.{to}"))));
    }
    let tensors = names.into_iter().map(|(from, to)| {
        let tensor = content.tensor(&mut file, &format!("{from}.weight"), &Device::Cpu).unwrap();
        (format!("{to}.weight"), tensor.dequantize(&Device::Cpu).unwrap())
    });
    candle_core::safetensors::save(&tensors.collect(), folder.join("model.safetensors")).unwrap();
    Tokenizer::from_gguf(&content).unwrap().save(folder.join("tokenizer.json"), false).unwrap();
    let config = serde_json::json!({
        "model_type": "qwen3", "num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "num_key_value_heads": 1,
        "hidden_size": WIDTH, "head_dim": head_size("qwen3"), "max_position_embeddings": CONTEXT,
        "rms_norm_eps": 1e-6, "rope_theta": 10000, "rope_scaling": null,
    });
    std::fs::write(folder.join("config.json"), config.to_string()).unwrap();
}

/// Qwen3's heads need not add up to its width.
fn head_size(architecture: &str) -> usize {
    if architecture == "qwen3" { WIDTH } else { WIDTH / HEADS }
}

fn tensor(values: Vec<f32>, shape: &[usize], kind: GgmlDType) -> QTensor {
    QTensor::quantize(&Tensor::from_vec(values, shape, &Device::Cpu).unwrap(), kind).unwrap()
}

fn write(path: &Utf8Path, architecture: &str, layers: usize, tensors: Vec<(String, QTensor)>) {
    let text = |text: &str| Value::String(text.to_owned());
    let count = |count: usize| Value::U32(count as u32);
    // As in Qwen3's own file, the thinking tags are "user-defined" (4) and not "control" (3) tokens.
    let types = [3, 3, 4, 4].into_iter().chain(std::iter::repeat(1)).take(vocabulary().len());
    let general = [
        ("general.architecture", text(architecture)),
        // Without this, the reference computes positions in half precision.
        ("general.dtype", count(0)),
        ("tokenizer.ggml.model", text("gpt2")),
        ("tokenizer.ggml.pre", text(if architecture == "qwen3" { "qwen2" } else { "smollm" })),
        ("tokenizer.ggml.tokens", Value::Array(vocabulary().into_iter().map(Value::String).collect())),
        ("tokenizer.ggml.token_type", Value::Array(types.map(Value::I32).collect())),
        ("tokenizer.ggml.merges", Value::Array(Vec::new())),
    ];
    let settings = [
        ("block_count", count(layers)),
        ("context_length", count(CONTEXT)),
        ("embedding_length", count(WIDTH)),
        ("attention.head_count", count(HEADS)),
        ("attention.head_count_kv", count(1)),
        ("attention.key_length", count(head_size(architecture))),
        ("attention.layer_norm_rms_epsilon", Value::F32(1e-6)),
        ("rope.dimension_count", count(head_size(architecture))),
        ("rope.freq_base", Value::F32(1e4)),
    ]
    .map(|(key, value)| (format!("{architecture}.{key}"), value));
    let mut metadata: Vec<_> = general.iter().map(|(key, value)| (*key, value)).collect();
    metadata.extend(settings.iter().map(|(key, value)| (key.as_str(), value)));
    let names: Vec<_> = tensors.iter().map(|(name, _)| format!("{name}.weight")).collect();
    let tensors: Vec<_> = names.iter().zip(&tensors).map(|(name, (_, tensor))| (name.as_str(), tensor)).collect();
    gguf_file::write(&mut File::create(path).unwrap(), &metadata, &tensors).unwrap();
}
