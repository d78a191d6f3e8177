"""Samples translations with `transformers`, and keeps the one that agrees most with the others."""

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, set_seed

import realrank

NAME = "google-t5/t5-small"
tokenizer, model = AutoTokenizer.from_pretrained(NAME), AutoModelForSeq2SeqLM.from_pretrained(NAME)
set_seed(0)

source = "translate English to German: We missed the last train and had to walk home in the rain."
sequences = model.generate(
    **tokenizer(source, return_tensors="pt"),
    do_sample=True,
    epsilon_cutoff=0.02,
    num_return_sequences=32,
    max_new_tokens=60,
)
samples = tokenizer.batch_decode(sequences, skip_special_tokens=True)

ranking = realrank.Ranker(consensus=True).rank(samples)
for ranked in (ranking[0], ranking[-1]):
    print(f"{ranked.score:.1f}  {ranked.string}")
