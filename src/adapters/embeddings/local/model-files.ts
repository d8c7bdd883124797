export const CONFIG = "config.json";
export const TOKENIZER = "tokenizer.json";
export const TOKENIZER_CONFIG = "tokenizer_config.json";
export const POOLING = "1_Pooling/config.json";
export const SAFETENSORS = "model.safetensors";
/** The smallest first. */
export const ONNX_FILES = ["onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
