kind: preset
slug: research
title: Research
summary: Standards, goals and memory for careful work with sources. It speaks in a plain voice.
self_space: false
domain: research
lean: 2
evolution: stable
