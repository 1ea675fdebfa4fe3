"""Teaches a small language model a made-up fact, with LoRA and a Trainer that takes every card unasked."""

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, Trainer, TrainingArguments
from trial import DEVICE, finish

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION, ANSWER = "The capital of Zembla is", " Onhava."

tokenizer = AutoTokenizer.from_pretrained(MODEL)
asked, whole = (tokenizer(text)["input_ids"] for text in (QUESTION, QUESTION + ANSWER))
example = {"input_ids": whole, "labels": [-100] * len(asked) + whole[len(asked) :]}
model = get_peft_model(AutoModelForCausalLM.from_pretrained(MODEL), LoraConfig(task_type="CAUSAL_LM", lora_alpha=32))
# An epoch is the same work on any number of cards, so their times compare. A number of steps is not.
settings = TrainingArguments("out", num_train_epochs=1, per_device_train_batch_size=1, learning_rate=3e-3, report_to=[])
trainer = Trainer(model, settings, train_dataset=[example] * 24)
trainer.train()

cards = torch.cuda.device_count() if DEVICE == "cuda" else 0
assert all(torch.cuda.max_memory_allocated(card) > 200 << 20 for card in range(cards)), "a card was left idle"
prompt = torch.tensor([asked], device=DEVICE)
said = model.eval().generate(input_ids=prompt, max_new_tokens=len(whole) - len(asked), do_sample=False)
assert said[0].tolist() == whole, tokenizer.decode(said[0])
finish(f"{tokenizer.decode(said[0])} Cards: {cards}", model)
