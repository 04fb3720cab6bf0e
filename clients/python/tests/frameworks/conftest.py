"""Keeps every framework on loopback, with dummy keys and no telemetry. Some read these when they are imported."""

import os

KEYS = ("OPENAI", "ANTHROPIC", "GEMINI", "MISTRAL", "GROQ")
os.environ |= {f"{name}_API_KEY": "dummy" for name in KEYS}
os.environ |= {
    "AWS_ACCESS_KEY_ID": "dummy",
    "AWS_SECRET_ACCESS_KEY": "dummy",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "HF_HUB_OFFLINE": "1",
    "LANGSMITH_TRACING": "false",
    "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS": "True",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "NO_GCE_CHECK": "true",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
}
