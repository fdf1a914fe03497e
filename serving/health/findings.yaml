# Every kind of finding, by its code, in the order in which they are shown.
# The API and `doctor` give `message` and `fix`, or `fix_without_self` for a soul whose self space is off.
# The Health page gives `title` and `explanation`. `page` and `button` lead to the fix. If `message` or `fix` has
# a finding's own names or figures, `detail` says which of the two to show beside it.
owner_fact_in_self:
  title: Personal facts in the agent's own files
  explanation: These are about someone's life, in a file that is about {soul}. Add each as a memory, where you can search and erase it, and take it out of the file.
  message: This is about a person's life, in a file that is about the agent.
  fix: Keep it as a memory, and leave here only what it changes about how the agent works.
  page: file-edit
  button: Edit
status_in_self:
  title: Notes that will soon be out of date
  explanation: '{soul} reads these files as lasting truth. Move what is only true for now to a goal or a reminder.'
  message: This will soon be out of date, in a file that is read as lasting.
  fix: Move it to a goal's next step, a reminder or the session's handoff.
  page: file-edit
  button: Edit
self_knowledge_in_memory:
  title: Memories that are about the agent itself
  explanation: '{soul} sees a memory only when a search finds it. If it should always work this way, put that in one of its files and archive the memory. If the memory belongs where it is, pin it.'
  message: This memory is about how the agent works, so it is seen only when a search happens to find it.
  fix: Write it as a note under self/memory/ or record it as an observation, then archive the memory.
  fix_without_self: Record it as an observation, then archive the memory.
  page: memory
  button: Open
settings_in_identity:
  title: Settings in the identity
  explanation: These lines name a setting, which {soul} cannot learn a voice from. Say how it behaves, in a sentence that it would use itself.
  message: This names a setting, where the identity should show a voice.
  fix: Say how the agent behaves, in a sentence that it would use itself.
  page: file-edit
  button: Edit
bloated_entry:
  title: A very long identity
  explanation: Keep what gives {soul} its voice, and move history and procedures to files of their own.
  detail: message
  message: The identity has {chars:,} characters, and past {limit:,} its voice gets lost.
  fix: Keep what sets the voice. Move history to core/, and procedures to playbook/.
  page: file-edit
  button: Edit
large_file:
  title: Large files
  explanation: '{soul} reads a file whole, so a large one crowds out the conversation. Split it by subject.'
  detail: message
  message: This file is {kb:,.0f} KB, over {limit} KB, and is always read whole.
  fix: Split it by subject, and keep what is not needed on every turn in files that load on demand.
  page: file-edit
  button: Edit
dangling_link:
  title: Links that lead nowhere
  explanation: No file in use has the name that these links give. Correct the name, write the missing file, or remove the link.
  message: No file in use has the name that this link gives.
  fix: Correct the name, write the missing file, or remove the link.
  page: file-edit
  button: Edit
unindexed_note:
  title: Notes that nothing links to
  explanation: '{soul} finds its notes through a map, which is a file of links. Link to each note from a map, or archive it.'
  detail: fix
  message: No map or always-loaded file leads to this note.
  fix: Add [[{name}]] to a map under index/, or archive the note.
  page: file-edit
  button: Edit the map
similar_names:
  title: Files with nearly the same name
  explanation: Merge the two and archive one, or rename one for what sets it apart.
  detail: message
  message: This file is named like {other}, so one can be taken for the other.
  fix: Merge the two and archive one, or rename this one for what sets it apart.
  page: file-rename
  button: Rename
stale_goals:
  title: Goals that stand still
  explanation: Several conversations have passed, and no goal has changed. Give each active goal its next step, or mark it done or deferred.
  message: No goal has been updated in the last {sessions:,} sessions.
  fix: Give each active goal its present next step, or mark it done or deferred.
  page: goals
  button: Open the goals
partly_checked:
  title: Files that were not checked
  explanation: Archive the notes and logs that you no longer need, and the rest will be checked.
  detail: message
  message: This soul has more text than one check reads, so {files:,} of its files were checked by name and length alone.
  fix: Archive the notes and logs that are no longer needed.
  page: files
  button: Open the files
