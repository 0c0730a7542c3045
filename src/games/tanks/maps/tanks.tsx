<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tanks" tilewidth="24" tileheight="24" tilecount="80" columns="10">
 <image source="sheet.png" width="240" height="192"/>
 <tile id="0" type="brick"/>
 <tile id="1" type="brick"/>
 <tile id="2" type="steel"/>
 <tile id="3" type="water">
  <animation>
   <frame tileid="3" duration="500"/>
   <frame tileid="4" duration="500"/>
   <frame tileid="5" duration="500"/>
  </animation>
 </tile>
 <tile id="4" type="water">
  <animation>
   <frame tileid="5" duration="500"/>
   <frame tileid="3" duration="500"/>
   <frame tileid="4" duration="500"/>
  </animation>
 </tile>
 <tile id="5" type="water"/>
 <tile id="6" type="base"/>
 <tile id="7" type="base"/>
 <tile id="8" type="player1"/>
 <tile id="9" type="player2"/>
 <tile id="16" type="base"/>
 <tile id="17" type="base"/>
 <tile id="18" type="enemy"/>
</tileset>
