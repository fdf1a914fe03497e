kind: preset
slug: experimental
title: Experimental
summary: A first draft of an agent, meant to be revised. You choose whether it has a personality.
self_space: null
evolution: provisional
