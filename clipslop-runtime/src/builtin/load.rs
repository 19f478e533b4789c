//! Reads a GGUF file or a safetensors folder.

use std::fs::{self, File};
use std::io::BufReader;

use camino::Utf8Path;
use candle_core::quantized::tokenizer::TokenizerFromGguf;
use candle_core::quantized::{QMatMul, gguf_file};
use candle_core::{DType, Device};
use serde::Deserialize;
use tokenizers::Tokenizer;
use tokenizers::pre_tokenizers::{byte_level::ByteLevel, digits::Digits, sequence::Sequence};

use super::Fallible;
use super::chat::Chat;
use super::decoder::{Decoder, Shape, Weights};

pub fn load(path: &Utf8Path, on_progress: &dyn Fn()) -> Fallible<(Chat, Decoder)> {
    // candle panics, where it might fail, on a Mac that has no Metal device.
    let device = std::panic::catch_unwind(|| Device::metal_if_available(0).ok()).ok().flatten().unwrap_or(Device::Cpu);
    let read = if path.is_dir() { read_folder } else { read_gguf };
    let (tokenizer, shape, weights) = read(path, &device, on_progress)?;
    Ok((Chat::new(tokenizer)?, Decoder::new(shape, weights, device)?))
}

fn read_gguf(path: &Utf8Path, device: &Device, on_progress: &dyn Fn()) -> Fallible<(Tokenizer, Shape, Weights)> {
    let mut file = BufReader::new(File::open(path)?);
    let content = gguf_file::Content::read(&mut file).map_err(|error| format!("it is no whole GGUF file: {error}"))?;
    let value = |key: &str| content.metadata.get(key).ok_or(format!("it has no `{key}`"));
    let architecture = value("general.architecture")?.to_string()?;
    let setting = |key: &str| value(&format!("{architecture}.{key}"));
    let count = |key: &str| Fallible::Ok(setting(key)?.to_u32()? as usize);
    let scales_positions = setting("rope.scaling.type").is_ok_and(|kind| kind.to_string().is_ok_and(|k| k != "none"));
    check_support(architecture, scales_positions)?;
    let heads = count("attention.head_count")?;
    let shape = Shape {
        is_llama: architecture == "llama",
        layers: count("block_count")?,
        heads,
        key_heads: count("attention.head_count_kv").unwrap_or(heads),
        head_size: count("attention.key_length").unwrap_or(count("embedding_length")? / heads.max(1)),
        context: count("context_length")?,
        norm_epsilon: setting("attention.layer_norm_rms_epsilon")?.to_f32()?.into(),
        rope_base: setting("rope.freq_base")?.to_f32()?.into(),
        rope_is_interleaved: architecture == "llama",
    };

    let mut tokenizer = Tokenizer::from_gguf(&content)?;
    match value("tokenizer.ggml.pre")?.to_string()?.as_str() {
        "qwen2" => {}
        // candle does not know this one, and would put a space before every text.
        "smollm" => {
            let steps = vec![Digits::new(true).into(), ByteLevel::new(false, true, true).into()];
            tokenizer.with_pre_tokenizer(Some(Sequence::new(steps)));
        }
        other => return Err(format!("its tokenizer is `{other}`, and only qwen2 and smollm are supported").into()),
    }

    let mut weights = Weights::new();
    for name in content.tensor_infos.keys() {
        on_progress();
        weights.insert(name.clone(), QMatMul::from_qtensor(content.tensor(&mut file, name, device)?)?);
    }
    Ok((tokenizer, shape, weights))
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    hidden_size: usize,
    head_dim: Option<usize>,
    max_position_embeddings: usize,
    rms_norm_eps: f64,
    rope_theta: f64,
    rope_scaling: Option<serde_json::Value>,
}

fn read_folder(folder: &Utf8Path, device: &Device, on_progress: &dyn Fn()) -> Fallible<(Tokenizer, Shape, Weights)> {
    let read = |name| fs::read(folder.join(name)).map_err(|error| format!("{name}: {error}"));
    let config: Config =
        serde_json::from_slice(&read("config.json")?).map_err(|error| format!("config.json: {error}"))?;
    check_support(&config.model_type, config.rope_scaling.is_some())?;
    let heads = config.num_attention_heads;
    let shape = Shape {
        is_llama: config.model_type == "llama",
        layers: config.num_hidden_layers,
        heads,
        key_heads: config.num_key_value_heads.unwrap_or(heads),
        head_size: config.head_dim.unwrap_or(config.hidden_size / heads.max(1)),
        context: config.max_position_embeddings,
        norm_epsilon: config.rms_norm_eps,
        rope_base: config.rope_theta,
        rope_is_interleaved: false,
    };
    let tokenizer =
        Tokenizer::from_bytes(read("tokenizer.json")?).map_err(|error| format!("tokenizer.json: {error}"))?;

    let mut weights = Weights::new();
    for entry in folder.read_dir_utf8()? {
        let path = entry?.into_path();
        if path.extension() == Some("safetensors") {
            for (name, tensor) in candle_core::safetensors::load(&path, &Device::Cpu)? {
                on_progress();
                weights.insert(gguf_name(name), QMatMul::Tensor(tensor.to_dtype(DType::F32)?.to_device(device)?));
            }
        }
    }
    Ok((tokenizer, shape, weights))
}

fn check_support(architecture: &str, scales_positions: bool) -> Fallible<()> {
    match architecture {
        "llama" | "qwen3" if scales_positions => Err("its RoPE scaling is not supported".into()),
        "llama" | "qwen3" => Ok(()),
        other => Err(format!("its architecture is `{other}`, and only qwen3 and llama are supported").into()),
    }
}

fn gguf_name(safetensors_name: String) -> String {
    const RENAMES: [(&str, &str); 12] = [
        ("model.embed_tokens", "token_embd"),
        ("model.norm", "output_norm"),
        ("lm_head", "output"),
        ("model.layers", "blk"),
        ("input_layernorm", "attn_norm"),
        ("post_attention_layernorm", "ffn_norm"),
        ("self_attn.o_proj", "attn_output"),
        ("self_attn.q", "attn_q"),
        ("self_attn.k", "attn_k"),
        ("self_attn.v", "attn_v"),
        ("mlp.", "ffn_"),
        ("_proj", ""),
    ];
    RENAMES.iter().fold(safetensors_name, |name, (from, to)| name.replace(from, to))
}
