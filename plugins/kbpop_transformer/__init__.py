"""The transformer that the encoder and the verifier share: its pretrained files, training and running."""

MINILM_6 = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_12 = "sentence-transformers/all-MiniLM-L12-v2"
MINILM_NLI = "cross-encoder/nli-MiniLM2-L6-H768"
ROBERTA_LARGE = "FacebookAI/roberta-large-mnli"
