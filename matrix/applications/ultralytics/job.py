"""Trains YOLO11n from nothing on drawn squares, and has it find one in a new picture. It needs no network."""

import random
from pathlib import Path

import torch
from PIL import Image, ImageDraw
from torchvision.ops import box_iou
from trial import DEVICE, finish
from ultralytics import YOLO, __version__

SIZE = 64
random.seed(0)


def picture(left, top, side):
    drawn = Image.new("RGB", (SIZE, SIZE), tuple(random.randrange(80) for _ in "RGB"))
    ImageDraw.Draw(drawn).rectangle((left, top, left + side - 1, top + side - 1), fill="yellow")
    return drawn


for folder in ("images", "labels"):
    Path(folder).mkdir()
for number in range(1280):
    side = random.randrange(20, 36)
    left, top = (random.randrange(SIZE - side) for _ in "xy")
    picture(left, top, side).save(f"images/{number}.png")
    box = (left + side / 2, top + side / 2, side, side)
    Path(f"labels/{number}.txt").write_text("0 " + " ".join(str(value / SIZE) for value in box))
Path("val.txt").write_text("".join(f"./images/{number}.png\n" for number in range(16)))
Path("squares.yaml").write_text(f"path: {Path.cwd()}\ntrain: images\nval: val.txt\nnames: [square]\n")

device = 0 if DEVICE == "cuda" else "cpu"
model = YOLO("yolo11n.yaml")
plain = {"mosaic": 0, "scale": 0, "translate": 0, "plots": False, "val": False, "workers": 0, "pretrained": False}
brief = {"epochs": 2, "batch": 16, "nbs": 16, "lr0": 0.002, "warmup_epochs": 0, "imgsz": SIZE}
model.train(data="squares.yaml", device=device, project=Path.cwd(), **plain, **brief)

found = model.predict(picture(10, 24, 28), imgsz=SIZE, conf=0.1, device=device)[0].boxes
assert len(found), "it found nothing"
overlap = box_iou(found.xyxy[:1].cpu(), torch.tensor([[10.0, 24, 38, 52]])).item()
assert overlap > 0.6, found.xyxy

# A run of over 10,000 steps takes this optimiser by itself. MuSGD came with 8.4, and multiplies in bfloat16.
optimizer = "MuSGD" if tuple(map(int, __version__.split(".")[:2])) >= (8, 4) else "SGD"
longer = YOLO(model.trainer.last)
brief.update({"epochs": 1, "fraction": 0.1, "optimizer": optimizer, "pretrained": True})
longer.train(data="squares.yaml", device=device, project=Path.cwd(), **{**plain, **brief})
assert longer.trainer.optimizer.state, "it took no step"
assert len(longer.predict(picture(10, 24, 28), imgsz=SIZE, conf=0.1, device=device)[0].boxes), "it forgot the square"
finish(f"the box overlaps the square by {overlap:.2f}", model.trainer.model)
