"""How wrong each network is. Each function gives the terms of its loss, and how hard each example was."""

import torch
from torch import Tensor
from torch.nn import functional

from gawp.hearing._embedding import VOICE_SIZE, WORD_SIZE
from gawp.reading._finder import ANY_CARD, GAWP_CARD, OUTLINE
from gawp.reading._inspector import OUTPUT_SIZES, OUTPUT_UNIT
from gawp.tracking import _segmenter as segmenter
from training.examples import UNKNOWN_INK
from training.hubbub import NO_LABEL
from training.networks import Embedder

_COSINE_MARGIN = 0.15  # by which an embedding must be nearer to its own centre than to any other


def finder_loss(output: Tensor, answer: Tensor) -> tuple[Tensor, Tensor]:
    counted, weight = answer[:, -2:].split(1, dim=1)
    logits, scores = (each[:, [GAWP_CARD, ANY_CARD]] for each in (output, answer))
    surprise = functional.binary_cross_entropy_with_logits(logits, scores, reduction="none")
    focus = (logits.sigmoid() - scores).abs() + 0.05  # most cells are easy, empty table
    focus = focus * output.new_tensor([1, 0.3]).view(1, 2, 1, 1)
    error = functional.smooth_l1_loss(output[:, OUTLINE], answer[:, OUTLINE], beta=0.05, reduction="none")
    importance = output.new_tensor([1.5, 1.5, 2, 1, 1, 1, 1]).view(1, 7, 1, 1)
    terms = torch.stack([
        4 * (surprise * focus * counted).sum(dim=(1, 2, 3)), (error * importance * weight).sum(dim=(1, 2, 3))
    ])  # fmt: skip
    return terms.sum(dim=1) / (weight.sum() + 1), terms.sum(dim=0)


def inspector_loss(output: Tensor, answer: Tensor) -> tuple[Tensor, Tensor]:
    presence, corners, inks, boxes, change, faults, any_card, outlined = output.split(OUTPUT_SIZES, dim=1)
    is_card, true_corners, true_inks, true_boxes, true_change, true_faults, is_any, is_outlined = (
        answer.split([1, 8, 3, 12, 1, 3, 1, 1], 1)
    )

    def error(guess: Tensor, truth: Tensor) -> Tensor:
        return functional.smooth_l1_loss(guess, truth / OUTPUT_UNIT, beta=0.03, reduction="none").mean(dim=1)

    def surprise(logits: Tensor, truth: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logits, truth, reduction="none").mean(dim=1)

    wanted = (true_inks[..., None] == output.new_tensor([0, 1, 2])) + (
        true_inks[..., None] == UNKNOWN_INK
    ) / 3
    of_cards = is_card[:, 0] * torch.stack([
        -3 * (inks.reshape(-1, 3, 3).log_softmax(dim=2) * wanted).sum(dim=2).mean(dim=1),
        error(boxes, true_boxes - 0.5),
        0.5 * error(change, true_change),
        surprise(faults, true_faults) + 0.2 * surprise(outlined, is_outlined),
    ])  # fmt: skip
    of_places = torch.stack([
        2 * surprise(presence, is_card) + 0.3 * surprise(any_card, is_any),
        (2 * is_card + is_any)[:, 0] * error(corners, true_corners),
    ])  # fmt: skip
    terms = torch.cat([of_places, 1.5 * of_cards])
    return terms.mean(dim=1), terms[:3].sum(dim=0)


def segmenter_loss(output: Tensor, answer: Tensor) -> tuple[Tensor, Tensor]:
    kinds, peaks, along, to_owner, part, to_fingertips, importance = answer.split([4, 1, 2, 2, 1, 2, 1], 1)
    people, arms, importance = (part[:, 0] > 0).float(), (part[:, 0] > 1).float(), importance[:, 0]
    reach = _length(to_owner)
    surprise = functional.kl_div(output[:, segmenter.KINDS].log_softmax(dim=1), kinds, reduction="none")
    logits = output[:, segmenter.FINGERTIPS]
    missed = functional.binary_cross_entropy_with_logits(logits, peaks[:, 0], reduction="none")
    missed = missed * ((logits.sigmoid() - peaks[:, 0]).abs() + 0.02)
    astray = _length(output[:, segmenter.ALONG_ARM] - along)
    # From far up an arm, the way to its fingertips need only tell them from those of other arms.
    off_tip = _length(output[:, segmenter.TO_FINGERTIPS] - to_fingertips) / (0.6 + _length(to_fingertips))
    # How far off a person sits is often out of the picture, and matters less than which way.
    guess, way = output[:, segmenter.TO_OWNER], to_owner / (reach[:, None] + 1e-3)
    length = _length(guess) + 0.02
    sideways = _length(guess / length[:, None] - way) * reach
    cards = (sideways + 0.2 * (length - reach).abs()) * segmenter.OFFSET_UNIT / segmenter.CARD_PIXELS
    error = output[:, segmenter.OWNER_ERROR]
    misjudged = cards.detach() * (-error).exp() + error
    terms = torch.stack([
        8 * surprise.sum(dim=1) * importance,
        35 * missed * importance,
        (1.5 * astray + 5 * off_tip) * arms * importance,
        2.5 * cards * people * (0.3 + arms * importance) / (1 + cards.detach() / 6),
        misjudged * people,
    ]).mean(dim=(2, 3))  # fmt: skip
    return terms.mean(dim=1), terms[:4].sum(dim=0)


def _length(vectors: Tensor) -> Tensor:
    """Return the lengths of maps of vectors. On a processor, `norm` takes as long as the network."""
    return (vectors.square().sum(dim=1) + 1e-8).sqrt()


def embedder_loss(network: Embedder, outputs: Tensor, answers: Tensor) -> tuple[Tensor, Tensor]:
    """A voice is drawn both to its speaker and to their manner, so a calm voice lies near its shout."""
    word, gawp, voice, overlap = outputs.split([WORD_SIZE, 1, VOICE_SIZE, 1], 1)
    odds = functional.binary_cross_entropy_with_logits(
        torch.cat([gawp, overlap], 1), answers[:, 3:].float(), reduction="none"
    )
    terms = torch.stack(
        [
            _margin_loss(word, network.word_centres, answers[:, 0], 16),
            0.5 * _margin_loss(voice, network.voice_centres, answers[:, 1], 24),
            0.5 * _margin_loss(voice, network.manner_centres, answers[:, 2], 24),
            2 * odds[:, 0],
            3 * odds[:, 1],
        ]
    )
    return terms.mean(1), terms.sum(0)


def _margin_loss(embeddings: Tensor, centres: Tensor, labels: Tensor, scale: float) -> Tensor:
    """Return the additive-margin softmax loss of each embedding, or 0 for one with no label."""
    cosines = functional.normalize(embeddings) @ functional.normalize(centres.view(-1, embeddings.shape[1])).T
    cosines = cosines.scatter_add(
        1, labels.clamp(0)[:, None], torch.full_like(cosines[:, :1], -_COSINE_MARGIN)
    )
    return functional.cross_entropy(scale * cosines, labels, ignore_index=NO_LABEL, reduction="none")
