"""Any game as a PettingZoo environment. It needs the extra `pettingzoo`."""

import random
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._native import Encoding

Observation = dict[str, NDArray[Any]]
# A score has 16 bits.
_LARGEST = 32768


class Environment(AECEnv[str, Observation, int | None]):
    """The agents are `player_1` and so on. A winner gets 1, and the others share -1. An illegal action is an error."""

    def __init__(
        self,
        spec: str | None = None,
        *,
        actions: Literal["words", "numbers"] = "words",
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        self.encoding = Encoding(spec, actions=actions)
        self.position = self.encoding.start()
        self.metadata = {"name": self.encoding.spec, "render_modes": ["ansi", "human"], "is_parallelizable": False}
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat + 1}" for seat in range(self.position.seats)]
        self._boards = random.Random()
        count = self.encoding.action_count
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(count) for agent in self.possible_agents
        }
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=spaces.Box(-_LARGEST, _LARGEST, self.encoding.shape, np.float32),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._boards.seed(int(seed))
        self.position = self.encoding.start(self._boards.getrandbits(64))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self.position.turn - 1]

    def observe(self, agent: str) -> Observation:
        mask = self.encoding.mask(self.position) & (agent == self.agent_selection)
        return {"observation": self.encoding.observe(self.position), "action_mask": mask.view(np.int8)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{self.agent_selection} is to act, and needs an action")
        self.encoding.play(self.position, action)
        self.agent_selection = self.possible_agents[self.position.turn - 1]
        if self.position.result is not None:
            self.terminations = dict.fromkeys(self.agents, True)
        if self.position.winner is not None:
            self.rewards = dict.fromkeys(self.agents, -1 / (len(self.agents) - 1))
            self.rewards[self.possible_agents[self.position.winner - 1]] = 1.0
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position, end="\n\n")
            return None
        return str(self.position)

    def close(self) -> None:
        """It holds nothing."""
