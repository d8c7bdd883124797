#!/usr/bin/env bash
# The default sentence model, as weights, and a small one in ONNX.
set -euo pipefail

fetch() {
  local model=$1 dir=.counterparts/embeddings/${1#*/}
  shift
  for file; do
    [ -f "$dir/$file" ] && continue
    curl -fsSL --retry 3 --create-dirs -o "$dir/$file.part" "${HF_ENDPOINT:-https://huggingface.co}/$model/resolve/main/$file"
    mv "$dir/$file.part" "$dir/$file"
  done
}

fetch ibm-granite/granite-embedding-107m-multilingual \
  config.json tokenizer.json tokenizer_config.json 1_Pooling/config.json model.safetensors
fetch Xenova/all-MiniLM-L6-v2 config.json tokenizer.json tokenizer_config.json onnx/model_quantized.onnx
