kind: preset
slug: experimental
title: Experimental
summary: A first draft of an agent, meant to be revised. You choose whether it has an identity.
self_space: null
evolution: provisional
