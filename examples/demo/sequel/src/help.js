console.log(`Jotter

  theme [light|dark]   show or select the theme
  font [sans|serif]    show or select the font
  search <words>       find notes`);
