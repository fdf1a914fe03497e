kind: preset
slug: personal-assistant
title: Personal Assistant
summary: An agent with a character of its own, which gets to know you and sounds the same in every tool.
self_space: true
domain: personal
