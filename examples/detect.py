"""Shows a detector's boxes, and where it looked to find them, from the memory that the model left them in.

The model is DETR, whose weights (facebook/detr-resnet-50, Apache 2.0) are downloaded on the first run.
It needs torch, transformers, timm and pillow. In the viewer, Y puts the two pictures side by side.
"""

import argparse

import cuscope
import numpy
import PIL.Image
import torch
import transformers


def load(is_random: bool) -> torch.nn.Module:
    if not is_random:
        return transformers.DetrForObjectDetection.from_pretrained(
            "facebook/detr-resnet-50", attn_implementation="eager"
        )
    backbone = transformers.ResNetConfig(out_features=["stage4"])
    return transformers.DetrForObjectDetection(
        transformers.DetrConfig(backbone_config=backbone, num_labels=91, attn_implementation="eager")
    )


def detect(model: torch.nn.Module, photo: torch.Tensor, threshold: float) -> None:
    """The photo is (3, H, W), in bytes."""
    scaled = torch.nn.functional.interpolate(
        photo[None] / 255, scale_factor=800 / min(photo.shape[1:]), mode="bilinear"
    )
    mean, deviation = scaled.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    found = model((scaled - mean) / deviation, output_attentions=True)
    scores, classes = found.logits[0].softmax(-1)[:, :-1].max(-1)  # The last class means "no object".

    # Each of the 100 boxes has a map of where the last layer attended, with a cell for every 32 pixels.
    rows, columns = (-(-side // 32) for side in scaled.shape[2:])
    maps = found.cross_attentions[-1][0].mean(0).reshape(-1, rows, columns)

    cuscope.show(
        photo,
        "boxes",
        boxes=found.pred_boxes[0],
        box_format="cxcywh",
        normalized=True,
        scores=scores,
        classes=classes,
        names=model.config.id2label,
        style={"scores.threshold": threshold},
    )
    cuscope.show(photo, "attention", heat=maps[scores.argsort(descending=True)], style={"heat.opacity": 0.75})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo")
    parser.add_argument("--random", action="store_true", help="use random weights, and download nothing")
    arguments = parser.parse_args()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    photo = torch.from_numpy(numpy.array(PIL.Image.open(arguments.photo).convert("RGB"))).permute(2, 0, 1)
    detect(
        load(arguments.random).to(device).eval().requires_grad_(False),
        photo.to(device),
        threshold=0 if arguments.random else 0.9,
    )


if __name__ == "__main__":
    main()
