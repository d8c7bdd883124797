# Made-up feedback for `hearsay demo --serve`, by story. A row is: days ago, source/scope, text, and a title if it has one.
search:
  - [41, reviews/desktop, "Search misses accented words: searching for resume does not find notes that contain résumé."]
  - [23, chat/support, "search does not find notes with accented words, cafe misses café"]
  - [
      16,
      forum/help,
      "Searching for Zurich does not find my notes that contain Zürich. Linux, version 1.1.0.",
      Search misses words with accents,
    ]
words:
  - [
      37,
      forum/help,
      "The word count is wrong for lists: three lines count as one word. macOS 15, version 1.1.0.",
      Word count is wrong for lists,
    ]
  - [20, chat/support, "bug: word count is wrong, a list of ten lines counts as one word"]
  - [
      11,
      tracker/jotter,
      "The word count is wrong when words are on separate lines. Windows 11.",
      Word count ignores line breaks,
    ]
export:
  - [
      30,
      tracker/jotter,
      "Export fails with ENOENT when the note title has a slash, such as Budget 2026/27. Version 1.1.0 on macOS 15.",
      Export fails when the title has a slash,
    ]
  - [18, chat/support, "export fails with an error if there is a slash in the note title"]
  - [
      9,
      forum/help,
      "Export fails for my note called Q1/Q2 plan. Is it the slash in the title? Windows 11.",
      Cannot export a note with a slash in its title,
    ]
  - [4, reviews/desktop, "Export fails for any note with a date in the title, because of the slash."]
sorting:
  - [
      58,
      forum/help,
      "The note list sorts in the wrong order: Week 10 comes before Week 2.",
      Numbered notes sort in the wrong order,
    ]
  - [33, reviews/desktop, "Numbered notes sort in the wrong order in the list. Chapter 11 comes before Chapter 3."]
  - [13, chat/support, "bug: my numbered notes sort in the wrong order, 10 comes before 2"]
sync:
  - [
      26,
      forum/help,
      "I edited a note offline, and after sync my edits were lost. Version 1.1.0 on macOS 15.",
      Sync loses edits made offline,
    ]
  - [17, chat/support, "sync lost the edits I made offline on the train, the note went back to the old version"]
  - [
      12,
      tracker/jotter,
      "Edit a note offline on two devices, then sync. The edits from one device are lost. Windows 11, version 1.1.0.",
      Offline edits are lost after sync,
    ]
  - [9, reviews/mobile, "Lost an hour of offline edits after sync. Android 15."]
  - [6, chat/support, "my offline edits were lost after sync again, version 1.1.0"]
  - [4, forum/help, "After sync, the edits I made offline are lost. iOS 18.", Edits lost after sync]
  - [3, reviews/mobile, "Sync overwrote my offline edits and I lost my meeting notes."]
  - [1, chat/support, "data loss: sync replaced my note and the offline edits are lost"]
images:
  - [
      72,
      tracker/jotter,
      "Jotter crashes when I paste a large image: RangeError: Maximum call stack size exceeded. Version 1.0.0 on Ubuntu 24.04.",
      Crash when pasting a large image,
    ]
  - [51, reviews/desktop, "Crashes every time I paste a large image into a note."]
  - [45, chat/support, "jotter crashes when I paste a large image from my camera"]
  - [
      24,
      forum/help,
      "The app crashes when I paste a large image into a note. macOS 15, version 1.1.0.",
      Pasting a large image crashes the app,
    ]
  - [2, chat/support, "still crashes when I paste a large image, version 1.1.0"]
startup:
  - [
      80,
      forum/help,
      "Startup is very slow with 5,000 notes: the window hangs for 20 seconds. Windows 10.",
      Slow startup with many notes,
    ]
  - [76, chat/support, "startup is slow with many notes, it hangs for ages"]
  - [69, reviews/desktop, "Very slow startup once you have many notes. It hangs on a white window."]
  - [
      66,
      tracker/jotter,
      "With many notes, startup is slow and the window hangs. Version 1.0.0.",
      Startup hangs with many notes,
    ]
  - [40, chat/support, "slow startup here too with many notes, hangs for 15 seconds"]
reminders:
  - [
      55,
      tracker/jotter,
      "Reminders fire one hour late since the clocks changed. Android 15.",
      Reminders fire an hour late,
    ]
  - [54, reviews/mobile, "Reminders are broken, they fire an hour late since the clocks changed."]
  - [52, chat/support, "bug: all my reminders fire one hour late"]
  - [47, forum/help, "My reminders fire an hour late after the clocks changed. iOS 18.", Reminders are an hour late]
pdf:
  - [78, forum/ideas, "Please add export to PDF, so I can share notes with my class.", Export notes as PDF]
  - [62, reviews/desktop, "I wish I could export notes to PDF."]
  - [44, chat/general, "feature request: export a note to PDF"]
  - [29, tracker/jotter, "It would be great to export notes to PDF, images included.", Add PDF export]
  - [5, reviews/mobile, "Please add a way to export notes to PDF."]
folders:
  - [64, forum/ideas, "Please add nested folders to organise notes by project.", Nested folders]
  - [35, reviews/desktop, "It would be great to have nested folders to organise my notes."]
  - [21, chat/general, "feature request: nested folders to organise notes"]
  - [8, tracker/jotter, "I would like nested folders, to organise notes by client and year.", Support nested folders]
billing:
  - [
      7,
      email/support,
      "I was charged twice for my sync subscription this month. Please refund one payment.",
      Charged twice for the subscription,
    ]
  - [
      2,
      email/support,
      "My card was charged twice for the sync subscription, and I need a refund.",
      Subscription charged twice,
    ]
others:
  - [
      49,
      tracker/jotter,
      "Printing cuts off the right side of wide tables. Version 1.0.0 on Windows 11.",
      Printing cuts off wide tables,
    ]
  - [
      27,
      tracker/jotter,
      "The screen reader does not announce the toolbar buttons, so I cannot use them.",
      Toolbar buttons have no labels for screen readers,
    ]
  - [15, forum/help, "When I print, a wide table does not fit on the page.", Table does not fit the printed page]
  - [19, chat/general, "the sidebar feels different lately"]
  - [14, chat/support, "hmm, the cursor thing again"]
  - [10, reviews/mobile, "Not what it used to be."]
  - [8, chat/general, "my widget has been odd since Tuesday"]
  - [6, reviews/mobile, "Good app, but the battery though"]
  - [5, chat/general, "tables on the tablet, yeah"]
  - [3, chat/support, "undo went back two steps I think"]
  - [61, reviews/desktop, "Five stars, love it!"]
  - [38, chat/general, "hello everyone"]
  - [22, reviews/mobile, "Great app, thank you!"]
  - [2, chat/general, "thanks, have a good evening"]
