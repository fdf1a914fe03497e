kind: preset
slug: research
title: Research
summary: Standards, goals and memory for careful work with sources. It starts without a personal identity.
self_space: false
domain: research
lean: 2
evolution: stable
