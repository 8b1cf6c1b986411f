"""SAM 2.1's own layers, run on lists of patches and cells so that they take a picture of any size."""

import copy
import math

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import Sam2Model

from ....pipeline.find.prompted.layout import MEAN_RGB, PANE_CELLS, PATCH_PX

BASE_MODEL = "facebook/sam2.1-hiera-tiny"
SPREAD_RGB = (58.395, 57.12, 57.375)
WINDOWS = (64, 64, 16, 16, PANE_CELLS, 0, PANE_CELLS, 0, PANE_CELLS, 0)
"""How many tokens attend to each other in each block that is kept; 0 for all. The last stage's two are cut off."""
SAM_PX = 1024


def base_model() -> Sam2Model:
    return Sam2Model.from_pretrained(BASE_MODEL).eval().requires_grad_(False)


class Trunk(nn.Module):  # type: ignore[misc]
    """Gives each cell its own features, those of its 4 quarters and those of its 16 patches."""

    def __init__(self, sam: Sam2Model) -> None:
        super().__init__()
        trunk, laterals, decoder = sam.vision_encoder.backbone, sam.vision_encoder.neck.convs, sam.mask_decoder
        first, self.blocks = trunk.patch_embed.projection, trunk.blocks[: len(WINDOWS)]
        self.first = linear((first.weight.permute(0, 2, 3, 1) / torch.tensor(SPREAD_RGB)).flatten(1), first.bias)
        self.register_buffer("mean", torch.tensor(MEAN_RGB * PATCH_PX**2, dtype=torch.float32))
        # With no word of where in the picture it lies, an object has the same features anywhere.
        in_window = trunk.pos_embed_window[0] + trunk.pos_embed[0].mean((1, 2), keepdim=True)
        self.register_buffer("places", in_window.reshape(-1, *[2] * 6).permute(1, 4, 2, 5, 3, 6, 0).reshape(64, -1))
        self.fine, self.middle = _chained(laterals[3], decoder.conv_s0), _chained(laterals[2], decoder.conv_s1)

    def forward(self, patches: Tensor) -> dict[str, Tensor]:
        windows = self.first(patches - self.mean).unflatten(0, (-1, len(self.places)))
        tokens, stages = (windows + self.places).flatten(0, 1), []
        for block, window in zip(self.blocks, WINDOWS, strict=True):
            if block.query_stride:
                stages.append(tokens)
            tokens = _through(block, tokens, window or len(tokens))
        return {"coarse": tokens, "middle": self.middle(stages[1]), "fine": self.fine(stages[0])}


def _chained(first: nn.Conv2d, second: nn.Conv2d) -> nn.Linear:
    outer = second.weight.flatten(1)
    return linear(outer @ first.weight.flatten(1), outer @ first.bias + second.bias)


def linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(*weight.shape[::-1])
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer


def _through(block: nn.Module, tokens: Tensor, window: int) -> Tensor:
    normed, attention = block.layer_norm1(tokens), block.attn
    weights, biases = attention.qkv.weight.chunk(3), attention.qkv.bias.chunk(3)
    query, key, value = (functional.linear(normed, *part) for part in zip(weights, biases, strict=True))
    if block.query_stride:
        tokens, query = _pooled(block.proj(normed)), _pooled(query)
    query, key, value = [part.unflatten(0, (len(key) // window, -1)) for part in (query, key, value)]
    tokens = tokens + attention.proj(_attended(query, key, value, attention.num_attention_heads).flatten(0, 1))
    return tokens + block.mlp(block.layer_norm2(tokens))


def _pooled(tokens: Tensor) -> Tensor:
    fours = tokens.reshape(1, -1, 4, tokens.shape[1]).permute(0, 3, 1, 2)
    return functional.max_pool2d(fours, (1, 4)).permute(0, 2, 3, 1).flatten(0, 2)


def _attended(query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
    """In three dimensions, since in four the converter would reshape the shares, which have two free lengths."""
    query, key, value = (part.unflatten(2, (heads, -1)).transpose(1, 2).flatten(0, 1) for part in (query, key, value))
    shares = torch.bmm(query * query.shape[-1] ** -0.5, key.transpose(1, 2)).softmax(-1)
    return torch.bmm(shares, value).unflatten(0, (-1, heads)).transpose(1, 2).flatten(2)


def embedder(sam: Sam2Model) -> nn.Conv2d:
    """From a cell's own features to what the decoder takes."""
    layer: nn.Conv2d = copy.deepcopy(sam.vision_encoder.neck.convs[1])
    layer.bias += (sam.no_memory_embedding + sam.prompt_encoder.no_mask_embed.weight).flatten()
    return layer.requires_grad_(True)


class Decoder(nn.Module):  # type: ignore[misc]
    """Turns each prompt into four maps and four ratings, all logits."""

    def __init__(self, sam: Sam2Model) -> None:
        super().__init__()
        decoder, prompts = copy.deepcopy(sam.mask_decoder), sam.prompt_encoder
        self.transformer, self.norm = decoder.transformer, nn.LayerNorm(64, 1e-6)
        self.norm.load_state_dict(decoder.upscale_layer_norm.state_dict())
        self.to_middle, self.to_fine = (
            linear(up.weight.permute(2, 3, 1, 0).flatten(0, 2), up.bias.repeat(4))
            for up in (decoder.upscale_conv1, decoder.upscale_conv2)
        )
        outputs = (decoder.obj_score_token, decoder.iou_token, decoder.mask_tokens)
        self.outputs = nn.Parameter(torch.cat([tokens.weight for tokens in outputs]))
        self.roles = nn.Parameter(torch.cat([prompts.not_a_point_embed.weight, prompts.point_embed.weight[1:]]))
        # Places count from the prompt, at the scale that SAM learnt, so the size of the picture does not matter.
        self.register_buffer("waves", sam.shared_image_embedding.positional_embedding * (4 * math.pi / SAM_PX))
        self.painters, self.rater = decoder.output_hypernetworks_mlps, decoder.iou_prediction_head
        self.rater.sigmoid_output = False
        self.requires_grad_(True)

    def forward(
        self,
        embedding: Tensor,
        middle: Tensor,
        fine: Tensor,
        offsets: Tensor,
        prompt: Tensor,
        painted: Tensor | None = None,
    ) -> dict[str, Tensor]:
        """Features are (prompts, cells, channels), and `offsets` lead from each prompt's middle to each cell's.

        To save time in training, `painted` names the only cells that `middle`, `fine` and the maps hold.
        """
        asked = self._placed(prompt[..., :2]) * (1 - prompt[..., 2:3]) + prompt[..., 2:] @ self.roles
        first = tokens = torch.cat([self.outputs.expand(len(prompt), -1, -1), asked], dim=1)
        cells, places = embedding, self._placed(offsets)
        for layer in self.transformer.layers:
            if layer.skip_first_layer_pe:
                tokens = layer.layer_norm1(_attend(layer.self_attn, tokens, tokens, tokens))
            else:
                tokens = layer.layer_norm1(tokens + _attend(layer.self_attn, tokens + first, tokens + first, tokens))
            keys = cells + places
            tokens = layer.layer_norm2(tokens + _attend(layer.cross_attn_token_to_image, tokens + first, keys, cells))
            tokens = layer.layer_norm3(tokens + layer.mlp(tokens))
            cells = layer.layer_norm4(cells + _attend(layer.cross_attn_image_to_token, keys, tokens + first, tokens))
        last = _attend(self.transformer.final_attn_token_to_image, tokens + first, cells + places, cells)
        tokens = self.transformer.layer_norm_final_attn(tokens + last)
        if painted is not None:
            cells = cells.take_along_dim(painted[..., None], 1)
        quarters = functional.gelu(self.norm((self.to_middle(cells) + middle).reshape(len(prompt), -1, 64)))
        patches = functional.gelu(self.to_fine(quarters) + fine.reshape(len(fine), -1, 128))
        brushes = torch.stack([painter(tokens[:, 2 + n]) for n, painter in enumerate(self.painters)], dim=1)
        maps = brushes @ patches.reshape(len(prompt), -1, 32).transpose(1, 2)
        return {"maps": maps, "ratings": self.rater(tokens[:, 1])}

    def _placed(self, offsets: Tensor) -> Tensor:
        with torch.autocast(offsets.device.type, enabled=False):
            phases = offsets @ self.waves
        return torch.cat([phases.sin(), phases.cos()], dim=-1)


def _attend(attention: nn.Module, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    parts = attention.q_proj(query), attention.k_proj(key), attention.v_proj(value)
    return attention.o_proj(_attended(*parts, attention.num_attention_heads))
