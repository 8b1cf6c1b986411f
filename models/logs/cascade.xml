<?xml version="1.0"?>
<opencv_storage>
<cascade>
<stageType>BOOST</stageType>
<featureType>HAAR</featureType>
<height>16</height>
<width>16</width>
<stageParams>
<boostType>GAB</boostType>
<minHitRate>9.9199998378753662e-01</minHitRate>
<maxFalseAlarm>3.4999999403953552e-01</maxFalseAlarm>
<weightTrimRate>9.4999999999999996e-01</weightTrimRate>
<maxDepth>1</maxDepth>
<maxWeakCount>60</maxWeakCount></stageParams>
<featureParams>
<maxCatCount>0</maxCatCount>
<featSize>1</featSize>
<mode>BASIC</mode></featureParams>
<stageNum>9</stageNum>
<stages>
<!-- stage 0 -->
<_>
<maxWeakCount>11</maxWeakCount>
<stageThreshold>-1.0538619756698608e+00</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 175 -6.7629285156726837e-02</internalNodes>
<leafValues>
6.1734342575073242e-01 -5.8912765979766846e-01</leafValues></_>
<_>
<internalNodes>
0 -1 17 8.0036997795104980e-02</internalNodes>
<leafValues>
-4.5260459184646606e-01 6.4210271835327148e-01</leafValues></_>
<_>
<internalNodes>
0 -1 100 -1.0899397730827332e-01</internalNodes>
<leafValues>
5.6825941801071167e-01 -2.8988036513328552e-01</leafValues></_>
<_>
<internalNodes>
0 -1 108 3.8551241159439087e-02</internalNodes>
<leafValues>
-2.3287138342857361e-01 5.3178203105926514e-01</leafValues></_>
<_>
<internalNodes>
0 -1 176 -1.1720271781086922e-02</internalNodes>
<leafValues>
-7.6389622688293457e-01 1.5137134492397308e-01</leafValues></_>
<_>
<internalNodes>
0 -1 152 1.4911534264683723e-02</internalNodes>
<leafValues>
1.3506460189819336e-01 -8.0424958467483521e-01</leafValues></_>
<_>
<internalNodes>
0 -1 70 -1.6260562464594841e-02</internalNodes>
<leafValues>
-8.2499337196350098e-01 9.7588159143924713e-02</leafValues></_>
<_>
<internalNodes>
0 -1 159 -3.4112446010112762e-03</internalNodes>
<leafValues>
-7.5504082441329956e-01 1.0677169263362885e-01</leafValues></_>
<_>
<internalNodes>
0 -1 147 9.7033325582742691e-03</internalNodes>
<leafValues>
1.0789000242948532e-01 -6.4262396097183228e-01</leafValues></_>
<_>
<internalNodes>
0 -1 132 -4.6260487288236618e-03</internalNodes>
<leafValues>
-6.8860948085784912e-01 1.2679035961627960e-01</leafValues></_>
<_>
<internalNodes>
0 -1 204 -1.4121849089860916e-02</internalNodes>
<leafValues>
5.3565984964370728e-01 -1.9073016941547394e-01</leafValues></_></weakClassifiers></_>
<!-- stage 1 -->
<_>
<maxWeakCount>16</maxWeakCount>
<stageThreshold>-1.0921546220779419e+00</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 58 6.6958911716938019e-02</internalNodes>
<leafValues>
-5.3878408670425415e-01 4.7262430191040039e-01</leafValues></_>
<_>
<internalNodes>
0 -1 104 -3.4140106290578842e-02</internalNodes>
<leafValues>
4.7671931982040405e-01 -4.8210510611534119e-01</leafValues></_>
<_>
<internalNodes>
0 -1 18 1.1074206233024597e-01</internalNodes>
<leafValues>
-3.2990989089012146e-01 5.4568129777908325e-01</leafValues></_>
<_>
<internalNodes>
0 -1 210 -5.0355646759271622e-02</internalNodes>
<leafValues>
5.2008551359176636e-01 -2.8473541140556335e-01</leafValues></_>
<_>
<internalNodes>
0 -1 166 -6.3201892189681530e-03</internalNodes>
<leafValues>
-8.1179624795913696e-01 1.1444335430860519e-01</leafValues></_>
<_>
<internalNodes>
0 -1 178 4.0079830214381218e-03</internalNodes>
<leafValues>
1.0823006182909012e-01 -8.2359558343887329e-01</leafValues></_>
<_>
<internalNodes>
0 -1 151 5.6615499779582024e-03</internalNodes>
<leafValues>
1.0152401775121689e-01 -7.9766851663589478e-01</leafValues></_>
<_>
<internalNodes>
0 -1 164 1.2994738295674324e-02</internalNodes>
<leafValues>
7.9477198421955109e-02 -8.2540112733840942e-01</leafValues></_>
<_>
<internalNodes>
0 -1 119 -2.1767904981970787e-02</internalNodes>
<leafValues>
-7.2571331262588501e-01 9.2134304344654083e-02</leafValues></_>
<_>
<internalNodes>
0 -1 243 4.9725743010640144e-03</internalNodes>
<leafValues>
-2.4298837780952454e-01 3.4103637933731079e-01</leafValues></_>
<_>
<internalNodes>
0 -1 101 -1.0174727067351341e-02</internalNodes>
<leafValues>
-8.9848423004150391e-01 8.3741948008537292e-02</leafValues></_>
<_>
<internalNodes>
0 -1 126 -4.4724091887474060e-02</internalNodes>
<leafValues>
4.6823182702064514e-01 -1.6781644523143768e-01</leafValues></_>
<_>
<internalNodes>
0 -1 11 -1.5238443389534950e-02</internalNodes>
<leafValues>
3.9620804786682129e-01 -1.7772085964679718e-01</leafValues></_>
<_>
<internalNodes>
0 -1 7 -9.9013289436697960e-03</internalNodes>
<leafValues>
4.0768724679946899e-01 -2.2207033634185791e-01</leafValues></_>
<_>
<internalNodes>
0 -1 195 1.6009926330298185e-03</internalNodes>
<leafValues>
1.3011671602725983e-01 -6.8217676877975464e-01</leafValues></_>
<_>
<internalNodes>
0 -1 117 -1.9900435581803322e-03</internalNodes>
<leafValues>
-7.8237551450729370e-01 7.0379331707954407e-02</leafValues></_></weakClassifiers></_>
<!-- stage 2 -->
<_>
<maxWeakCount>20</maxWeakCount>
<stageThreshold>-1.1629688739776611e+00</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 86 4.0543071925640106e-02</internalNodes>
<leafValues>
-4.6015793085098267e-01 3.8936960697174072e-01</leafValues></_>
<_>
<internalNodes>
0 -1 13 -3.4833796322345734e-02</internalNodes>
<leafValues>
4.0233886241912842e-01 -4.2432940006256104e-01</leafValues></_>
<_>
<internalNodes>
0 -1 212 -4.1231714189052582e-02</internalNodes>
<leafValues>
4.8883706331253052e-01 -2.9970863461494446e-01</leafValues></_>
<_>
<internalNodes>
0 -1 95 -9.7164511680603027e-03</internalNodes>
<leafValues>
-8.1583613157272339e-01 1.5799579024314880e-01</leafValues></_>
<_>
<internalNodes>
0 -1 21 4.2513318359851837e-02</internalNodes>
<leafValues>
-3.2232958078384399e-01 3.4109658002853394e-01</leafValues></_>
<_>
<internalNodes>
0 -1 211 -4.3808761984109879e-03</internalNodes>
<leafValues>
-7.5346440076828003e-01 9.2966981232166290e-02</leafValues></_>
<_>
<internalNodes>
0 -1 45 9.9950069561600685e-03</internalNodes>
<leafValues>
8.7343916296958923e-02 -8.0692595243453979e-01</leafValues></_>
<_>
<internalNodes>
0 -1 222 -6.0160107910633087e-02</internalNodes>
<leafValues>
-3.1097754836082458e-01 2.7148419618606567e-01</leafValues></_>
<_>
<internalNodes>
0 -1 111 -6.8038413301110268e-03</internalNodes>
<leafValues>
-6.1448705196380615e-01 1.2396331876516342e-01</leafValues></_>
<_>
<internalNodes>
0 -1 84 5.7081105187535286e-03</internalNodes>
<leafValues>
-2.1517522633075714e-01 3.6197194457054138e-01</leafValues></_>
<_>
<internalNodes>
0 -1 149 5.4830061271786690e-03</internalNodes>
<leafValues>
1.1242346465587616e-01 -5.9605622291564941e-01</leafValues></_>
<_>
<internalNodes>
0 -1 25 -1.2316532433032990e-02</internalNodes>
<leafValues>
5.1557356119155884e-01 -1.5256051719188690e-01</leafValues></_>
<_>
<internalNodes>
0 -1 136 -8.8632181286811829e-03</internalNodes>
<leafValues>
-6.4624774456024170e-01 1.2042880803346634e-01</leafValues></_>
<_>
<internalNodes>
0 -1 196 8.1545449793338776e-03</internalNodes>
<leafValues>
-2.4815399944782257e-01 2.9541617631912231e-01</leafValues></_>
<_>
<internalNodes>
0 -1 2 4.2091317474842072e-02</internalNodes>
<leafValues>
-1.3896414637565613e-01 4.6846610307693481e-01</leafValues></_>
<_>
<internalNodes>
0 -1 193 3.5605146549642086e-03</internalNodes>
<leafValues>
8.0466777086257935e-02 -7.5542438030242920e-01</leafValues></_>
<_>
<internalNodes>
0 -1 239 2.1345010027289391e-02</internalNodes>
<leafValues>
-1.6160233318805695e-01 4.4417256116867065e-01</leafValues></_>
<_>
<internalNodes>
0 -1 165 3.1111943535506725e-03</internalNodes>
<leafValues>
9.5482058823108673e-02 -7.4005502462387085e-01</leafValues></_>
<_>
<internalNodes>
0 -1 125 4.2968921363353729e-02</internalNodes>
<leafValues>
-1.5510846674442291e-01 4.0390962362289429e-01</leafValues></_>
<_>
<internalNodes>
0 -1 105 -4.5965790748596191e-02</internalNodes>
<leafValues>
4.0025964379310608e-01 -1.4264714717864990e-01</leafValues></_></weakClassifiers></_>
<!-- stage 3 -->
<_>
<maxWeakCount>27</maxWeakCount>
<stageThreshold>-1.1492861509323120e+00</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 43 1.5971887856721878e-02</internalNodes>
<leafValues>
-3.8388058543205261e-01 4.5669874548912048e-01</leafValues></_>
<_>
<internalNodes>
0 -1 220 1.4433844015002251e-02</internalNodes>
<leafValues>
-4.2216145992279053e-01 3.8680526614189148e-01</leafValues></_>
<_>
<internalNodes>
0 -1 203 8.0685969442129135e-03</internalNodes>
<leafValues>
-3.5832035541534424e-01 3.6174163222312927e-01</leafValues></_>
<_>
<internalNodes>
0 -1 102 -9.0632569044828415e-03</internalNodes>
<leafValues>
3.3191671967506409e-01 -3.3458650112152100e-01</leafValues></_>
<_>
<internalNodes>
0 -1 35 1.9668759778141975e-02</internalNodes>
<leafValues>
-3.0575796961784363e-01 3.9064994454383850e-01</leafValues></_>
<_>
<internalNodes>
0 -1 171 -3.4485429059714079e-03</internalNodes>
<leafValues>
-6.3350015878677368e-01 1.7227087914943695e-01</leafValues></_>
<_>
<internalNodes>
0 -1 170 1.4647491276264191e-02</internalNodes>
<leafValues>
1.4411218464374542e-01 -6.3549423217773438e-01</leafValues></_>
<_>
<internalNodes>
0 -1 130 -6.3900183886289597e-03</internalNodes>
<leafValues>
-7.7811157703399658e-01 5.6817334145307541e-02</leafValues></_>
<_>
<internalNodes>
0 -1 122 -4.5330524444580078e-03</internalNodes>
<leafValues>
-7.5684356689453125e-01 5.4632667452096939e-02</leafValues></_>
<_>
<internalNodes>
0 -1 139 2.3252870887517929e-03</internalNodes>
<leafValues>
8.4903784096240997e-02 -7.0228236913681030e-01</leafValues></_>
<_>
<internalNodes>
0 -1 187 -1.4715183526277542e-02</internalNodes>
<leafValues>
2.6880759000778198e-01 -2.7174791693687439e-01</leafValues></_>
<_>
<internalNodes>
0 -1 52 -2.5777012109756470e-02</internalNodes>
<leafValues>
3.4165984392166138e-01 -2.0845659077167511e-01</leafValues></_>
<_>
<internalNodes>
0 -1 36 -4.2537795379757881e-03</internalNodes>
<leafValues>
3.5024562478065491e-01 -1.8843615055084229e-01</leafValues></_>
<_>
<internalNodes>
0 -1 191 -1.0513575747609138e-02</internalNodes>
<leafValues>
-7.8791689872741699e-01 7.7623315155506134e-02</leafValues></_>
<_>
<internalNodes>
0 -1 92 -7.8146755695343018e-03</internalNodes>
<leafValues>
-7.1773421764373779e-01 7.7084816992282867e-02</leafValues></_>
<_>
<internalNodes>
0 -1 0 -3.1637302599847317e-03</internalNodes>
<leafValues>
2.4325469136238098e-01 -2.7046257257461548e-01</leafValues></_>
<_>
<internalNodes>
0 -1 106 3.8963384926319122e-02</internalNodes>
<leafValues>
-3.5214528441429138e-01 1.6939209401607513e-01</leafValues></_>
<_>
<internalNodes>
0 -1 118 3.6914155352860689e-03</internalNodes>
<leafValues>
9.9567309021949768e-02 -5.5212688446044922e-01</leafValues></_>
<_>
<internalNodes>
0 -1 167 1.2259129434823990e-02</internalNodes>
<leafValues>
8.8063895702362061e-02 -6.0527008771896362e-01</leafValues></_>
<_>
<internalNodes>
0 -1 73 3.6815255880355835e-03</internalNodes>
<leafValues>
-2.3900435864925385e-01 2.1489614248275757e-01</leafValues></_>
<_>
<internalNodes>
0 -1 158 -5.0371829420328140e-03</internalNodes>
<leafValues>
-7.2621464729309082e-01 7.6747350394725800e-02</leafValues></_>
<_>
<internalNodes>
0 -1 8 -4.7425571829080582e-03</internalNodes>
<leafValues>
3.1745111942291260e-01 -1.6833165287971497e-01</leafValues></_>
<_>
<internalNodes>
0 -1 194 2.3584957234561443e-03</internalNodes>
<leafValues>
8.7673366069793701e-02 -6.0236048698425293e-01</leafValues></_>
<_>
<internalNodes>
0 -1 207 -5.2702156826853752e-03</internalNodes>
<leafValues>
2.2186641395092010e-01 -2.2910185158252716e-01</leafValues></_>
<_>
<internalNodes>
0 -1 234 -2.9798815958201885e-03</internalNodes>
<leafValues>
3.2570508122444153e-01 -1.7063711583614349e-01</leafValues></_>
<_>
<internalNodes>
0 -1 138 -5.3617004305124283e-03</internalNodes>
<leafValues>
-5.6947213411331177e-01 9.6975125372409821e-02</leafValues></_>
<_>
<internalNodes>
0 -1 233 1.2687752954661846e-02</internalNodes>
<leafValues>
-1.4620473980903625e-01 3.9913272857666016e-01</leafValues></_></weakClassifiers></_>
<!-- stage 4 -->
<_>
<maxWeakCount>25</maxWeakCount>
<stageThreshold>-1.0448633432388306e+00</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 229 -1.2482411228120327e-02</internalNodes>
<leafValues>
3.3253732323646545e-01 -4.3026706576347351e-01</leafValues></_>
<_>
<internalNodes>
0 -1 22 4.2262561619281769e-02</internalNodes>
<leafValues>
-6.2294077873229980e-01 2.2917385399341583e-01</leafValues></_>
<_>
<internalNodes>
0 -1 104 -6.2026515603065491e-02</internalNodes>
<leafValues>
4.3801841139793396e-01 -2.4866580963134766e-01</leafValues></_>
<_>
<internalNodes>
0 -1 173 -2.0331623032689095e-02</internalNodes>
<leafValues>
3.7975075840950012e-01 -3.3151984214782715e-01</leafValues></_>
<_>
<internalNodes>
0 -1 65 -2.6810129638761282e-03</internalNodes>
<leafValues>
2.8049856424331665e-01 -3.0453521013259888e-01</leafValues></_>
<_>
<internalNodes>
0 -1 3 -1.5402473509311676e-02</internalNodes>
<leafValues>
3.7020662426948547e-01 -2.1135690808296204e-01</leafValues></_>
<_>
<internalNodes>
0 -1 114 -2.3457257077097893e-02</internalNodes>
<leafValues>
-7.8826069831848145e-01 9.0543039143085480e-02</leafValues></_>
<_>
<internalNodes>
0 -1 116 7.8202877193689346e-03</internalNodes>
<leafValues>
7.4549667537212372e-02 -7.5823533535003662e-01</leafValues></_>
<_>
<internalNodes>
0 -1 240 7.5474521145224571e-03</internalNodes>
<leafValues>
-2.7640354633331299e-01 2.7714383602142334e-01</leafValues></_>
<_>
<internalNodes>
0 -1 72 2.0229192450642586e-03</internalNodes>
<leafValues>
1.0095711052417755e-01 -7.7841812372207642e-01</leafValues></_>
<_>
<internalNodes>
0 -1 48 -3.5456819459795952e-03</internalNodes>
<leafValues>
2.9176822304725647e-01 -2.4841526150703430e-01</leafValues></_>
<_>
<internalNodes>
0 -1 121 3.1833853572607040e-03</internalNodes>
<leafValues>
8.6211107671260834e-02 -6.9513267278671265e-01</leafValues></_>
<_>
<internalNodes>
0 -1 103 -1.0590396821498871e-02</internalNodes>
<leafValues>
-6.6510856151580811e-01 7.4143312871456146e-02</leafValues></_>
<_>
<internalNodes>
0 -1 160 1.7826449126005173e-02</internalNodes>
<leafValues>
-2.9342705011367798e-01 2.2424755990505219e-01</leafValues></_>
<_>
<internalNodes>
0 -1 53 1.8886314705014229e-02</internalNodes>
<leafValues>
-1.4422264695167542e-01 4.3069174885749817e-01</leafValues></_>
<_>
<internalNodes>
0 -1 156 8.4488671272993088e-03</internalNodes>
<leafValues>
1.4105457067489624e-01 -5.2935326099395752e-01</leafValues></_>
<_>
<internalNodes>
0 -1 62 -5.0238154828548431e-02</internalNodes>
<leafValues>
-4.7271576523780823e-01 1.1044833809137344e-01</leafValues></_>
<_>
<internalNodes>
0 -1 146 -2.0567313767969608e-03</internalNodes>
<leafValues>
-6.8115055561065674e-01 6.8594023585319519e-02</leafValues></_>
<_>
<internalNodes>
0 -1 145 9.3681123107671738e-03</internalNodes>
<leafValues>
-1.8664753437042236e-01 3.2578247785568237e-01</leafValues></_>
<_>
<internalNodes>
0 -1 231 -2.0407609641551971e-02</internalNodes>
<leafValues>
3.1335282325744629e-01 -1.6352941095829010e-01</leafValues></_>
<_>
<internalNodes>
0 -1 237 1.0143138468265533e-02</internalNodes>
<leafValues>
-1.6303472220897675e-01 3.8690811395645142e-01</leafValues></_>
<_>
<internalNodes>
0 -1 188 7.5562824495136738e-03</internalNodes>
<leafValues>
7.8164801001548767e-02 -7.3951017856597900e-01</leafValues></_>
<_>
<internalNodes>
0 -1 51 8.7581150000914931e-04</internalNodes>
<leafValues>
-4.1723048686981201e-01 1.0885743051767349e-01</leafValues></_>
<_>
<internalNodes>
0 -1 24 2.2965844720602036e-02</internalNodes>
<leafValues>
-1.2562179565429688e-01 4.0056097507476807e-01</leafValues></_>
<_>
<internalNodes>
0 -1 97 1.4485933352261782e-03</internalNodes>
<leafValues>
9.6906416118144989e-02 -5.6067293882369995e-01</leafValues></_></weakClassifiers></_>
<!-- stage 5 -->
<_>
<maxWeakCount>35</maxWeakCount>
<stageThreshold>-1.1918112039566040e+00</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 75 -4.7793306410312653e-02</internalNodes>
<leafValues>
2.4068768322467804e-01 -5.6446373462677002e-01</leafValues></_>
<_>
<internalNodes>
0 -1 85 1.4355516061186790e-02</internalNodes>
<leafValues>
-4.9236473441123962e-01 2.7327370643615723e-01</leafValues></_>
<_>
<internalNodes>
0 -1 175 -8.0313704907894135e-02</internalNodes>
<leafValues>
2.8569075465202332e-01 -4.2339468002319336e-01</leafValues></_>
<_>
<internalNodes>
0 -1 29 -3.1777270138263702e-02</internalNodes>
<leafValues>
-3.6012008786201477e-01 2.8849327564239502e-01</leafValues></_>
<_>
<internalNodes>
0 -1 200 -2.9816296882927418e-03</internalNodes>
<leafValues>
2.7972635626792908e-01 -2.4672138690948486e-01</leafValues></_>
<_>
<internalNodes>
0 -1 81 4.0545957162976265e-03</internalNodes>
<leafValues>
-3.1609678268432617e-01 2.3292875289916992e-01</leafValues></_>
<_>
<internalNodes>
0 -1 67 4.0114156901836395e-02</internalNodes>
<leafValues>
6.0303229838609695e-02 -7.0570045709609985e-01</leafValues></_>
<_>
<internalNodes>
0 -1 98 1.2867716141045094e-03</internalNodes>
<leafValues>
8.4171734750270844e-02 -5.6068795919418335e-01</leafValues></_>
<_>
<internalNodes>
0 -1 5 -6.8112900480628014e-03</internalNodes>
<leafValues>
2.7896893024444580e-01 -2.0483335852622986e-01</leafValues></_>
<_>
<internalNodes>
0 -1 113 1.9976615905761719e-02</internalNodes>
<leafValues>
8.1365644931793213e-02 -5.8090376853942871e-01</leafValues></_>
<_>
<internalNodes>
0 -1 181 -9.6492450684309006e-03</internalNodes>
<leafValues>
1.5132901072502136e-01 -3.3661568164825439e-01</leafValues></_>
<_>
<internalNodes>
0 -1 54 -7.9535618424415588e-03</internalNodes>
<leafValues>
3.8910195231437683e-01 -1.5732325613498688e-01</leafValues></_>
<_>
<internalNodes>
0 -1 174 2.1541852504014969e-02</internalNodes>
<leafValues>
-2.7849105000495911e-01 1.8996369838714600e-01</leafValues></_>
<_>
<internalNodes>
0 -1 189 4.4929105788469315e-03</internalNodes>
<leafValues>
6.4417012035846710e-02 -6.7548167705535889e-01</leafValues></_>
<_>
<internalNodes>
0 -1 241 4.9665924161672592e-03</internalNodes>
<leafValues>
-2.1890556812286377e-01 2.3943072557449341e-01</leafValues></_>
<_>
<internalNodes>
0 -1 14 -5.0793081521987915e-02</internalNodes>
<leafValues>
3.3302068710327148e-01 -1.6312442719936371e-01</leafValues></_>
<_>
<internalNodes>
0 -1 143 5.0138058140873909e-03</internalNodes>
<leafValues>
-1.4566525816917419e-01 3.8795453310012817e-01</leafValues></_>
<_>
<internalNodes>
0 -1 150 -1.3013920746743679e-02</internalNodes>
<leafValues>
-6.4313620328903198e-01 1.0076384246349335e-01</leafValues></_>
<_>
<internalNodes>
0 -1 245 -1.7298618331551552e-03</internalNodes>
<leafValues>
-4.8134317994117737e-01 8.3436988294124603e-02</leafValues></_>
<_>
<internalNodes>
0 -1 89 -1.1852087918668985e-03</internalNodes>
<leafValues>
2.2937777638435364e-01 -2.0737177133560181e-01</leafValues></_>
<_>
<internalNodes>
0 -1 218 -1.7467675497755408e-03</internalNodes>
<leafValues>
-5.0645309686660767e-01 8.6784698069095612e-02</leafValues></_>
<_>
<internalNodes>
0 -1 47 1.1574532836675644e-02</internalNodes>
<leafValues>
5.9941209852695465e-02 -6.6258782148361206e-01</leafValues></_>
<_>
<internalNodes>
0 -1 32 7.6880184933543205e-03</internalNodes>
<leafValues>
-2.8338807821273804e-01 1.5543785691261292e-01</leafValues></_>
<_>
<internalNodes>
0 -1 34 -1.8704961985349655e-02</internalNodes>
<leafValues>
3.2630142569541931e-01 -1.4694266021251678e-01</leafValues></_>
<_>
<internalNodes>
0 -1 115 6.9265536963939667e-02</internalNodes>
<leafValues>
8.4413304924964905e-02 -6.4260983467102051e-01</leafValues></_>
<_>
<internalNodes>
0 -1 186 3.5803373903036118e-03</internalNodes>
<leafValues>
-1.8242563307285309e-01 2.1887212991714478e-01</leafValues></_>
<_>
<internalNodes>
0 -1 209 9.0147461742162704e-03</internalNodes>
<leafValues>
-8.5246793925762177e-02 5.6575471162796021e-01</leafValues></_>
<_>
<internalNodes>
0 -1 232 -7.9717729240655899e-03</internalNodes>
<leafValues>
2.3525074124336243e-01 -1.9788108766078949e-01</leafValues></_>
<_>
<internalNodes>
0 -1 69 -2.9464890249073505e-03</internalNodes>
<leafValues>
-6.3517361879348755e-01 6.1987724155187607e-02</leafValues></_>
<_>
<internalNodes>
0 -1 144 -8.3374863606877625e-05</internalNodes>
<leafValues>
2.1364367008209229e-01 -1.8099516630172729e-01</leafValues></_>
<_>
<internalNodes>
0 -1 135 -6.5740067511796951e-03</internalNodes>
<leafValues>
-5.8705961704254150e-01 6.6306307911872864e-02</leafValues></_>
<_>
<internalNodes>
0 -1 213 8.0751720815896988e-03</internalNodes>
<leafValues>
4.2472656816244125e-02 -7.1147865056991577e-01</leafValues></_>
<_>
<internalNodes>
0 -1 202 -2.7177422307431698e-03</internalNodes>
<leafValues>
1.4439755678176880e-01 -2.6103398203849792e-01</leafValues></_>
<_>
<internalNodes>
0 -1 23 6.2665186822414398e-02</internalNodes>
<leafValues>
-3.0566763877868652e-01 1.2254797667264938e-01</leafValues></_>
<_>
<internalNodes>
0 -1 169 -8.8529232889413834e-03</internalNodes>
<leafValues>
-7.0661121606826782e-01 5.5226042866706848e-02</leafValues></_></weakClassifiers></_>
<!-- stage 6 -->
<_>
<maxWeakCount>40</maxWeakCount>
<stageThreshold>-1.1453211307525635e+00</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 59 7.1299716830253601e-02</internalNodes>
<leafValues>
-5.4904460906982422e-01 1.8019625544548035e-01</leafValues></_>
<_>
<internalNodes>
0 -1 104 -5.2733100950717926e-02</internalNodes>
<leafValues>
2.9649442434310913e-01 -3.4303849935531616e-01</leafValues></_>
<_>
<internalNodes>
0 -1 43 2.1355606615543365e-02</internalNodes>
<leafValues>
-2.0605719089508057e-01 3.5566118359565735e-01</leafValues></_>
<_>
<internalNodes>
0 -1 155 -9.6108704805374146e-02</internalNodes>
<leafValues>
-3.0868375301361084e-01 2.5092932581901550e-01</leafValues></_>
<_>
<internalNodes>
0 -1 128 -1.9221466034650803e-02</internalNodes>
<leafValues>
4.0936890244483948e-01 -1.9143305718898773e-01</leafValues></_>
<_>
<internalNodes>
0 -1 242 3.1269830651581287e-03</internalNodes>
<leafValues>
-2.5951373577117920e-01 2.2548764944076538e-01</leafValues></_>
<_>
<internalNodes>
0 -1 137 -6.6139418631792068e-03</internalNodes>
<leafValues>
-5.6312310695648193e-01 7.6328068971633911e-02</leafValues></_>
<_>
<internalNodes>
0 -1 78 -3.2027601264417171e-03</internalNodes>
<leafValues>
2.4409276247024536e-01 -2.2159205377101898e-01</leafValues></_>
<_>
<internalNodes>
0 -1 60 4.7844527289271355e-03</internalNodes>
<leafValues>
-1.8410627543926239e-01 3.1913393735885620e-01</leafValues></_>
<_>
<internalNodes>
0 -1 184 -3.8753049448132515e-03</internalNodes>
<leafValues>
1.5330794453620911e-01 -3.7361451983451843e-01</leafValues></_>
<_>
<internalNodes>
0 -1 10 -2.3893280886113644e-03</internalNodes>
<leafValues>
1.9928923249244690e-01 -2.3515808582305908e-01</leafValues></_>
<_>
<internalNodes>
0 -1 223 -3.4870699048042297e-02</internalNodes>
<leafValues>
4.1162177920341492e-01 -1.2456120550632477e-01</leafValues></_>
<_>
<internalNodes>
0 -1 91 9.2706205323338509e-03</internalNodes>
<leafValues>
8.7702713906764984e-02 -5.8718174695968628e-01</leafValues></_>
<_>
<internalNodes>
0 -1 74 1.3580240774899721e-03</internalNodes>
<leafValues>
1.2020666897296906e-01 -3.9678904414176941e-01</leafValues></_>
<_>
<internalNodes>
0 -1 37 -7.6432195492088795e-03</internalNodes>
<leafValues>
2.8254789113998413e-01 -1.7271170020103455e-01</leafValues></_>
<_>
<internalNodes>
0 -1 123 -2.6800103485584259e-02</internalNodes>
<leafValues>
4.8973816633224487e-01 -8.2929283380508423e-02</leafValues></_>
<_>
<internalNodes>
0 -1 199 7.1455677971243858e-03</internalNodes>
<leafValues>
-1.2050390988588333e-01 4.3094149231910706e-01</leafValues></_>
<_>
<internalNodes>
0 -1 134 1.0242122225463390e-02</internalNodes>
<leafValues>
5.8441184461116791e-02 -7.7972686290740967e-01</leafValues></_>
<_>
<internalNodes>
0 -1 109 -1.6056526452302933e-02</internalNodes>
<leafValues>
-5.3473532199859619e-01 6.6621720790863037e-02</leafValues></_>
<_>
<internalNodes>
0 -1 2 2.1217146888375282e-02</internalNodes>
<leafValues>
-2.0608793199062347e-01 2.0019783079624176e-01</leafValues></_>
<_>
<internalNodes>
0 -1 27 -1.4460218371823430e-03</internalNodes>
<leafValues>
3.1604894995689392e-01 -1.2057853490114212e-01</leafValues></_>
<_>
<internalNodes>
0 -1 215 -2.9846383258700371e-03</internalNodes>
<leafValues>
2.3850844800472260e-01 -1.5514069795608521e-01</leafValues></_>
<_>
<internalNodes>
0 -1 168 1.3194602727890015e-01</internalNodes>
<leafValues>
-1.0206854343414307e-01 4.4652554392814636e-01</leafValues></_>
<_>
<internalNodes>
0 -1 153 7.9705836251378059e-03</internalNodes>
<leafValues>
6.6043719649314880e-02 -6.7029017210006714e-01</leafValues></_>
<_>
<internalNodes>
0 -1 83 -1.1501470580697060e-03</internalNodes>
<leafValues>
-3.9227819442749023e-01 8.9295387268066406e-02</leafValues></_>
<_>
<internalNodes>
0 -1 76 3.8288226351141930e-03</internalNodes>
<leafValues>
-9.3411698937416077e-02 4.0045037865638733e-01</leafValues></_>
<_>
<internalNodes>
0 -1 26 1.8529407680034637e-02</internalNodes>
<leafValues>
-9.5643483102321625e-02 3.9505341649055481e-01</leafValues></_>
<_>
<internalNodes>
0 -1 192 -1.3114029541611671e-02</internalNodes>
<leafValues>
-6.0807144641876221e-01 5.8246038854122162e-02</leafValues></_>
<_>
<internalNodes>
0 -1 214 1.0637161321938038e-03</internalNodes>
<leafValues>
6.8936176598072052e-02 -4.4341292977333069e-01</leafValues></_>
<_>
<internalNodes>
0 -1 219 -6.1868755146861076e-03</internalNodes>
<leafValues>
1.8123897910118103e-01 -2.1668024361133575e-01</leafValues></_>
<_>
<internalNodes>
0 -1 1 3.5672090947628021e-02</internalNodes>
<leafValues>
-1.8065010011196136e-01 2.2432138025760651e-01</leafValues></_>
<_>
<internalNodes>
0 -1 79 -1.0905099334195256e-03</internalNodes>
<leafValues>
1.0989709943532944e-01 -2.8624427318572998e-01</leafValues></_>
<_>
<internalNodes>
0 -1 127 -3.9663035422563553e-03</internalNodes>
<leafValues>
5.2341401576995850e-01 -6.7385286092758179e-02</leafValues></_>
<_>
<internalNodes>
0 -1 236 -2.2257503122091293e-02</internalNodes>
<leafValues>
4.1756018996238708e-01 -7.0360086858272552e-02</leafValues></_>
<_>
<internalNodes>
0 -1 206 6.2473490834236145e-03</internalNodes>
<leafValues>
-8.7832659482955933e-02 4.3860098719596863e-01</leafValues></_>
<_>
<internalNodes>
0 -1 96 2.8603933751583099e-02</internalNodes>
<leafValues>
6.1242539435625076e-02 -5.7099652290344238e-01</leafValues></_>
<_>
<internalNodes>
0 -1 40 -1.1251123622059822e-02</internalNodes>
<leafValues>
-8.2093924283981323e-02 4.5208999514579773e-01</leafValues></_>
<_>
<internalNodes>
0 -1 133 4.9137845635414124e-03</internalNodes>
<leafValues>
4.6557962894439697e-02 -7.0045548677444458e-01</leafValues></_>
<_>
<internalNodes>
0 -1 4 -2.4443238973617554e-02</internalNodes>
<leafValues>
2.7364939451217651e-01 -1.1672870814800262e-01</leafValues></_>
<_>
<internalNodes>
0 -1 30 4.0995134040713310e-03</internalNodes>
<leafValues>
-2.9934367537498474e-01 1.0898842662572861e-01</leafValues></_></weakClassifiers></_>
<!-- stage 7 -->
<_>
<maxWeakCount>41</maxWeakCount>
<stageThreshold>-1.0987421274185181e+00</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 196 1.1244682595133781e-02</internalNodes>
<leafValues>
-3.8494318723678589e-01 3.2382133603096008e-01</leafValues></_>
<_>
<internalNodes>
0 -1 6 -5.2994501590728760e-01</internalNodes>
<leafValues>
-2.5513520836830139e-01 3.8598394393920898e-01</leafValues></_>
<_>
<internalNodes>
0 -1 87 6.3789263367652893e-02</internalNodes>
<leafValues>
-2.9185175895690918e-01 3.1694331765174866e-01</leafValues></_>
<_>
<internalNodes>
0 -1 50 -1.4361269772052765e-02</internalNodes>
<leafValues>
3.5890337824821472e-01 -3.0285918712615967e-01</leafValues></_>
<_>
<internalNodes>
0 -1 38 7.5002019293606281e-03</internalNodes>
<leafValues>
-1.9511134922504425e-01 3.5512962937355042e-01</leafValues></_>
<_>
<internalNodes>
0 -1 131 -9.2123132199048996e-03</internalNodes>
<leafValues>
1.7103581130504608e-01 -4.2392724752426147e-01</leafValues></_>
<_>
<internalNodes>
0 -1 15 -1.0875301435589790e-02</internalNodes>
<leafValues>
1.8037667870521545e-01 -2.9914510250091553e-01</leafValues></_>
<_>
<internalNodes>
0 -1 0 -1.1294304393231869e-02</internalNodes>
<leafValues>
2.8517290949821472e-01 -1.6077525913715363e-01</leafValues></_>
<_>
<internalNodes>
0 -1 177 -4.2433114722371101e-03</internalNodes>
<leafValues>
-7.5426912307739258e-01 4.5477129518985748e-02</leafValues></_>
<_>
<internalNodes>
0 -1 238 -8.5904859006404877e-03</internalNodes>
<leafValues>
3.5066384077072144e-01 -1.2515299022197723e-01</leafValues></_>
<_>
<internalNodes>
0 -1 88 1.9477282185107470e-03</internalNodes>
<leafValues>
-2.5988119840621948e-01 1.4997199177742004e-01</leafValues></_>
<_>
<internalNodes>
0 -1 205 -3.0070776119828224e-03</internalNodes>
<leafValues>
3.8438683748245239e-01 -1.0115248709917068e-01</leafValues></_>
<_>
<internalNodes>
0 -1 99 -1.8815463408827782e-03</internalNodes>
<leafValues>
9.6076712012290955e-02 -4.0740597248077393e-01</leafValues></_>
<_>
<internalNodes>
0 -1 201 4.8495526425540447e-03</internalNodes>
<leafValues>
-1.1140853911638260e-01 3.8838139176368713e-01</leafValues></_>
<_>
<internalNodes>
0 -1 28 -1.5432405471801758e-01</internalNodes>
<leafValues>
-4.3454402685165405e-01 8.8853612542152405e-02</leafValues></_>
<_>
<internalNodes>
0 -1 46 1.2034277431666851e-02</internalNodes>
<leafValues>
3.2676618546247482e-02 -8.0610996484756470e-01</leafValues></_>
<_>
<internalNodes>
0 -1 80 3.9946311153471470e-03</internalNodes>
<leafValues>
-1.3660769164562225e-01 2.7438110113143921e-01</leafValues></_>
<_>
<internalNodes>
0 -1 142 3.2589184120297432e-03</internalNodes>
<leafValues>
-1.1816903203725815e-01 3.1064978241920471e-01</leafValues></_>
<_>
<internalNodes>
0 -1 183 -6.9214240647852421e-03</internalNodes>
<leafValues>
2.9232197999954224e-01 -1.2808264791965485e-01</leafValues></_>
<_>
<internalNodes>
0 -1 163 -4.8706601373851299e-03</internalNodes>
<leafValues>
4.0946444869041443e-01 -9.5949478447437286e-02</leafValues></_>
<_>
<internalNodes>
0 -1 68 6.4668534323573112e-03</internalNodes>
<leafValues>
8.5530295968055725e-02 -4.8120272159576416e-01</leafValues></_>
<_>
<internalNodes>
0 -1 235 1.6086332499980927e-02</internalNodes>
<leafValues>
-1.1116567254066467e-01 3.6724457144737244e-01</leafValues></_>
<_>
<internalNodes>
0 -1 228 -4.0806075558066368e-03</internalNodes>
<leafValues>
1.3507774472236633e-01 -2.9894652962684631e-01</leafValues></_>
<_>
<internalNodes>
0 -1 61 3.4166872501373291e-03</internalNodes>
<leafValues>
-9.2830531299114227e-02 3.8561522960662842e-01</leafValues></_>
<_>
<internalNodes>
0 -1 56 1.3273514807224274e-01</internalNodes>
<leafValues>
7.9447954893112183e-02 -5.1332551240921021e-01</leafValues></_>
<_>
<internalNodes>
0 -1 157 -6.2693711370229721e-03</internalNodes>
<leafValues>
-7.2767269611358643e-01 4.3873235583305359e-02</leafValues></_>
<_>
<internalNodes>
0 -1 112 9.1475415974855423e-03</internalNodes>
<leafValues>
3.9669409394264221e-02 -6.8952322006225586e-01</leafValues></_>
<_>
<internalNodes>
0 -1 35 2.0856115967035294e-02</internalNodes>
<leafValues>
-1.9038039445877075e-01 1.8198417127132416e-01</leafValues></_>
<_>
<internalNodes>
0 -1 190 -5.2237194031476974e-03</internalNodes>
<leafValues>
-5.5531507730484009e-01 5.9685144573450089e-02</leafValues></_>
<_>
<internalNodes>
0 -1 141 1.3478728011250496e-02</internalNodes>
<leafValues>
-5.3640779107809067e-02 6.2323361635208130e-01</leafValues></_>
<_>
<internalNodes>
0 -1 161 -3.1523599755018950e-03</internalNodes>
<leafValues>
2.0237849652767181e-01 -1.9769692420959473e-01</leafValues></_>
<_>
<internalNodes>
0 -1 39 1.2452318333089352e-02</internalNodes>
<leafValues>
-2.0309418439865112e-01 1.5860436856746674e-01</leafValues></_>
<_>
<internalNodes>
0 -1 185 -2.6505200192332268e-02</internalNodes>
<leafValues>
2.0928479731082916e-01 -1.5166865289211273e-01</leafValues></_>
<_>
<internalNodes>
0 -1 71 -1.2827944010496140e-03</internalNodes>
<leafValues>
-3.3489751815795898e-01 9.8487861454486847e-02</leafValues></_>
<_>
<internalNodes>
0 -1 44 -2.1528083831071854e-02</internalNodes>
<leafValues>
-6.4192324876785278e-01 5.5471621453762054e-02</leafValues></_>
<_>
<internalNodes>
0 -1 244 -1.5464059542864561e-03</internalNodes>
<leafValues>
-3.2475674152374268e-01 9.2341646552085876e-02</leafValues></_>
<_>
<internalNodes>
0 -1 66 -5.5689638247713447e-04</internalNodes>
<leafValues>
-4.2676365375518799e-01 6.7315384745597839e-02</leafValues></_>
<_>
<internalNodes>
0 -1 16 -2.2337039932608604e-02</internalNodes>
<leafValues>
3.6402061581611633e-01 -1.1363717913627625e-01</leafValues></_>
<_>
<internalNodes>
0 -1 42 -7.3675978928804398e-03</internalNodes>
<leafValues>
5.0064837932586670e-01 -7.4482738971710205e-02</leafValues></_>
<_>
<internalNodes>
0 -1 162 -3.2114498317241669e-03</internalNodes>
<leafValues>
5.3509861230850220e-01 -4.8990149050951004e-02</leafValues></_>
<_>
<internalNodes>
0 -1 191 6.5657026134431362e-03</internalNodes>
<leafValues>
6.1544135212898254e-02 -5.0239545106887817e-01</leafValues></_></weakClassifiers></_>
<!-- stage 8 -->
<_>
<maxWeakCount>41</maxWeakCount>
<stageThreshold>-9.8482310771942139e-01</stageThreshold>
<weakClassifiers>
<_>
<internalNodes>
0 -1 20 -4.7425433993339539e-01</internalNodes>
<leafValues>
-2.1477831900119781e-01 4.2886179685592651e-01</leafValues></_>
<_>
<internalNodes>
0 -1 64 -2.1500978618860245e-03</internalNodes>
<leafValues>
3.7066796422004700e-01 -2.3403386771678925e-01</leafValues></_>
<_>
<internalNodes>
0 -1 204 -1.2031682766973972e-02</internalNodes>
<leafValues>
2.8595358133316040e-01 -2.8464516997337341e-01</leafValues></_>
<_>
<internalNodes>
0 -1 33 -2.8075780719518661e-02</internalNodes>
<leafValues>
2.1486862003803253e-01 -3.6664870381355286e-01</leafValues></_>
<_>
<internalNodes>
0 -1 198 -6.0989223420619965e-03</internalNodes>
<leafValues>
3.6123403906822205e-01 -2.2073855996131897e-01</leafValues></_>
<_>
<internalNodes>
0 -1 129 2.2237172350287437e-02</internalNodes>
<leafValues>
-4.3496680259704590e-01 1.5118774771690369e-01</leafValues></_>
<_>
<internalNodes>
0 -1 140 2.4193577468395233e-02</internalNodes>
<leafValues>
-2.4976037442684174e-01 1.9087113440036774e-01</leafValues></_>
<_>
<internalNodes>
0 -1 124 2.1518310531973839e-03</internalNodes>
<leafValues>
-1.4949291944503784e-01 2.7165040373802185e-01</leafValues></_>
<_>
<internalNodes>
0 -1 63 3.2080276869237423e-03</internalNodes>
<leafValues>
-2.8506147861480713e-01 1.4378111064434052e-01</leafValues></_>
<_>
<internalNodes>
0 -1 226 -1.9996002316474915e-02</internalNodes>
<leafValues>
2.5199642777442932e-01 -2.1248090267181396e-01</leafValues></_>
<_>
<internalNodes>
0 -1 230 6.7709852010011673e-03</internalNodes>
<leafValues>
-1.3019987940788269e-01 3.5376948118209839e-01</leafValues></_>
<_>
<internalNodes>
0 -1 77 4.8717879690229893e-03</internalNodes>
<leafValues>
-1.9703900814056396e-01 2.2049741446971893e-01</leafValues></_>
<_>
<internalNodes>
0 -1 224 -2.6817366480827332e-02</internalNodes>
<leafValues>
-5.2578258514404297e-01 9.1609328985214233e-02</leafValues></_>
<_>
<internalNodes>
0 -1 179 9.3776788562536240e-03</internalNodes>
<leafValues>
6.7013598978519440e-02 -5.6800979375839233e-01</leafValues></_>
<_>
<internalNodes>
0 -1 225 7.0211524143815041e-03</internalNodes>
<leafValues>
-7.6573647558689117e-02 6.5245372056961060e-01</leafValues></_>
<_>
<internalNodes>
0 -1 172 1.3106821570545435e-03</internalNodes>
<leafValues>
1.6515532135963440e-01 -2.2398263216018677e-01</leafValues></_>
<_>
<internalNodes>
0 -1 182 -3.0226490925997496e-03</internalNodes>
<leafValues>
1.0129023343324661e-01 -3.6120724678039551e-01</leafValues></_>
<_>
<internalNodes>
0 -1 31 2.9540712013840675e-02</internalNodes>
<leafValues>
-1.0751114040613174e-01 3.8949677348136902e-01</leafValues></_>
<_>
<internalNodes>
0 -1 49 -1.6152216121554375e-03</internalNodes>
<leafValues>
1.8165612220764160e-01 -2.2207775712013245e-01</leafValues></_>
<_>
<internalNodes>
0 -1 57 1.6264967620372772e-02</internalNodes>
<leafValues>
-1.6132298111915588e-01 2.6457270979881287e-01</leafValues></_>
<_>
<internalNodes>
0 -1 12 -3.0597453936934471e-02</internalNodes>
<leafValues>
6.4674448966979980e-01 -5.3371664136648178e-02</leafValues></_>
<_>
<internalNodes>
0 -1 110 -8.0295838415622711e-03</internalNodes>
<leafValues>
-3.3073744177818298e-01 1.2208630144596100e-01</leafValues></_>
<_>
<internalNodes>
0 -1 148 6.9525158032774925e-03</internalNodes>
<leafValues>
5.9197470545768738e-02 -5.3433167934417725e-01</leafValues></_>
<_>
<internalNodes>
0 -1 227 -3.4980841446667910e-03</internalNodes>
<leafValues>
4.0150552988052368e-01 -9.3898557126522064e-02</leafValues></_>
<_>
<internalNodes>
0 -1 19 2.6922337710857391e-02</internalNodes>
<leafValues>
-4.1942113637924194e-01 8.9324206113815308e-02</leafValues></_>
<_>
<internalNodes>
0 -1 180 -9.2098414897918701e-03</internalNodes>
<leafValues>
9.7827568650245667e-02 -3.6694487929344177e-01</leafValues></_>
<_>
<internalNodes>
0 -1 154 -3.5586734302341938e-03</internalNodes>
<leafValues>
-5.8803015947341919e-01 5.6366924196481705e-02</leafValues></_>
<_>
<internalNodes>
0 -1 216 -9.0363770723342896e-03</internalNodes>
<leafValues>
4.4572186470031738e-01 -8.7659902870655060e-02</leafValues></_>
<_>
<internalNodes>
0 -1 197 5.8800512924790382e-03</internalNodes>
<leafValues>
-6.0992639511823654e-02 5.3299582004547119e-01</leafValues></_>
<_>
<internalNodes>
0 -1 94 -4.3160123750567436e-03</internalNodes>
<leafValues>
-6.0551303625106812e-01 5.9451334178447723e-02</leafValues></_>
<_>
<internalNodes>
0 -1 9 -3.0270420014858246e-02</internalNodes>
<leafValues>
3.8574090600013733e-01 -8.5845924913883209e-02</leafValues></_>
<_>
<internalNodes>
0 -1 107 -1.1685083620250225e-02</internalNodes>
<leafValues>
5.2368819713592529e-01 -5.4021589457988739e-02</leafValues></_>
<_>
<internalNodes>
0 -1 55 6.9267153739929199e-03</internalNodes>
<leafValues>
-1.1429604142904282e-01 2.9205656051635742e-01</leafValues></_>
<_>
<internalNodes>
0 -1 82 -5.3457035683095455e-03</internalNodes>
<leafValues>
1.7766536772251129e-01 -1.8359650671482086e-01</leafValues></_>
<_>
<internalNodes>
0 -1 208 4.4723888277076185e-04</internalNodes>
<leafValues>
-1.7218169569969177e-01 1.9335998594760895e-01</leafValues></_>
<_>
<internalNodes>
0 -1 221 -1.8963128095492721e-03</internalNodes>
<leafValues>
1.2505690753459930e-01 -2.7339729666709900e-01</leafValues></_>
<_>
<internalNodes>
0 -1 217 -4.3955817818641663e-03</internalNodes>
<leafValues>
-5.6986135244369507e-01 5.5579666048288345e-02</leafValues></_>
<_>
<internalNodes>
0 -1 41 1.8518854631111026e-03</internalNodes>
<leafValues>
-2.0271325111389160e-01 1.5067411959171295e-01</leafValues></_>
<_>
<internalNodes>
0 -1 93 -4.2951071262359619e-01</internalNodes>
<leafValues>
-7.1485233306884766e-01 4.2759485542774200e-02</leafValues></_>
<_>
<internalNodes>
0 -1 90 1.2898134067654610e-02</internalNodes>
<leafValues>
4.8913337290287018e-02 -5.3480666875839233e-01</leafValues></_>
<_>
<internalNodes>
0 -1 120 1.2428604066371918e-02</internalNodes>
<leafValues>
5.2808921784162521e-02 -5.4554766416549683e-01</leafValues></_></weakClassifiers></_></stages>
<features>
<_>
<rects>
<_>
0 0 2 16 -1.</_>
<_>
1 0 1 16 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 0 10 4 -1.</_>
<_>
0 0 5 2 2.</_>
<_>
5 2 5 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 1 4 8 -1.</_>
<_>
0 1 2 4 2.</_>
<_>
2 5 2 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 1 6 2 -1.</_>
<_>
3 1 3 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 1 8 2 -1.</_>
<_>
4 1 4 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 2 2 11 -1.</_>
<_>
1 2 1 11 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 2 15 11 -1.</_>
<_>
5 2 5 11 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 3 4 4 -1.</_>
<_>
2 3 2 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 4 4 2 -1.</_>
<_>
2 4 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 4 2 6 -1.</_>
<_>
0 7 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 5 2 8 -1.</_>
<_>
1 5 1 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 7 4 6 -1.</_>
<_>
0 7 2 3 2.</_>
<_>
2 10 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 9 6 4 -1.</_>
<_>
3 9 3 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 10 8 6 -1.</_>
<_>
0 10 4 3 2.</_>
<_>
4 13 4 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 12 10 4 -1.</_>
<_>
0 12 5 2 2.</_>
<_>
5 14 5 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
0 12 14 2 -1.</_>
<_>
0 13 14 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 1 8 3 -1.</_>
<_>
5 1 4 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 3 6 9 -1.</_>
<_>
4 3 3 9 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 3 6 10 -1.</_>
<_>
4 3 3 10 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 3 10 7 -1.</_>
<_>
6 3 5 7 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 3 15 11 -1.</_>
<_>
6 3 5 11 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 4 4 7 -1.</_>
<_>
3 4 2 7 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 4 6 8 -1.</_>
<_>
4 4 3 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 4 8 9 -1.</_>
<_>
5 4 4 9 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 5 1 10 -1.</_>
<_>
1 10 1 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 5 2 9 -1.</_>
<_>
2 5 1 9 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 6 2 5 -1.</_>
<_>
2 6 1 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 7 2 2 -1.</_>
<_>
2 7 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 7 3 6 -1.</_>
<_>
2 7 1 6 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 7 6 1 -1.</_>
<_>
3 7 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 7 4 2 -1.</_>
<_>
3 7 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 7 2 8 -1.</_>
<_>
1 11 2 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 8 4 2 -1.</_>
<_>
3 8 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 8 4 8 -1.</_>
<_>
1 8 2 4 2.</_>
<_>
3 12 2 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
1 12 6 4 -1.</_>
<_>
4 12 3 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 0 6 4 -1.</_>
<_>
2 0 3 2 2.</_>
<_>
5 2 3 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 0 8 2 -1.</_>
<_>
2 1 8 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 0 14 2 -1.</_>
<_>
2 1 14 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 2 2 4 -1.</_>
<_>
2 2 1 2 2.</_>
<_>
3 4 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 2 2 9 -1.</_>
<_>
3 2 1 9 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 2 12 1 -1.</_>
<_>
6 2 4 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 3 2 4 -1.</_>
<_>
2 3 1 2 2.</_>
<_>
3 5 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 3 2 6 -1.</_>
<_>
2 3 1 3 2.</_>
<_>
3 6 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 4 2 8 -1.</_>
<_>
3 4 1 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 6 10 4 -1.</_>
<_>
2 6 5 2 2.</_>
<_>
7 8 5 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 7 7 2 -1.</_>
<_>
2 8 7 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 8 10 2 -1.</_>
<_>
2 8 5 1 2.</_>
<_>
7 9 5 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 9 12 2 -1.</_>
<_>
2 9 6 1 2.</_>
<_>
8 10 6 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 10 2 4 -1.</_>
<_>
2 10 1 2 2.</_>
<_>
3 12 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 10 2 2 -1.</_>
<_>
2 11 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 11 4 4 -1.</_>
<_>
2 11 2 2 2.</_>
<_>
4 13 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 11 6 1 -1.</_>
<_>
5 11 3 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 12 8 4 -1.</_>
<_>
2 12 4 2 2.</_>
<_>
6 14 4 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
2 12 6 4 -1.</_>
<_>
2 14 6 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 0 2 4 -1.</_>
<_>
3 2 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 1 4 2 -1.</_>
<_>
3 1 2 1 2.</_>
<_>
5 2 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 1 8 10 -1.</_>
<_>
7 1 4 10 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 1 7 2 -1.</_>
<_>
3 2 7 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 1 10 6 -1.</_>
<_>
3 4 10 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 1 10 8 -1.</_>
<_>
3 5 10 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 2 4 2 -1.</_>
<_>
3 2 2 1 2.</_>
<_>
5 3 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 3 2 2 -1.</_>
<_>
3 3 1 1 2.</_>
<_>
4 4 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 3 3 2 -1.</_>
<_>
4 3 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 3 2 3 -1.</_>
<_>
4 3 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 3 4 2 -1.</_>
<_>
3 3 2 1 2.</_>
<_>
5 4 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 3 4 4 -1.</_>
<_>
3 3 2 2 2.</_>
<_>
5 5 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 3 4 5 -1.</_>
<_>
5 3 2 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 3 8 8 -1.</_>
<_>
3 3 4 4 2.</_>
<_>
7 7 4 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 5 10 2 -1.</_>
<_>
3 5 5 1 2.</_>
<_>
8 6 5 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 6 2 2 -1.</_>
<_>
3 7 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 6 3 4 -1.</_>
<_>
3 8 3 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 7 2 2 -1.</_>
<_>
3 8 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 8 1 2 -1.</_>
<_>
3 9 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 9 2 4 -1.</_>
<_>
4 9 1 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 9 6 2 -1.</_>
<_>
3 10 6 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 9 9 6 -1.</_>
<_>
3 12 9 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 10 1 4 -1.</_>
<_>
3 12 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 11 2 3 -1.</_>
<_>
4 11 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 11 2 2 -1.</_>
<_>
3 12 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 11 4 2 -1.</_>
<_>
3 12 4 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 12 2 2 -1.</_>
<_>
4 12 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 12 4 1 -1.</_>
<_>
5 12 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 13 6 2 -1.</_>
<_>
3 13 3 1 2.</_>
<_>
6 14 3 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 14 1 2 -1.</_>
<_>
3 15 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
3 14 10 2 -1.</_>
<_>
3 15 10 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 1 4 4 -1.</_>
<_>
4 3 4 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 1 8 4 -1.</_>
<_>
4 3 8 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 1 9 4 -1.</_>
<_>
4 3 9 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 2 4 2 -1.</_>
<_>
6 2 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 2 6 2 -1.</_>
<_>
4 2 3 1 2.</_>
<_>
7 3 3 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 3 1 12 -1.</_>
<_>
4 9 1 6 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 5 2 4 -1.</_>
<_>
4 7 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 5 8 2 -1.</_>
<_>
4 5 4 1 2.</_>
<_>
8 6 4 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 5 12 10 -1.</_>
<_>
10 5 6 10 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 6 2 4 -1.</_>
<_>
4 6 1 2 2.</_>
<_>
5 8 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 6 4 4 -1.</_>
<_>
4 6 2 2 2.</_>
<_>
6 8 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 6 8 6 -1.</_>
<_>
4 6 4 3 2.</_>
<_>
8 9 4 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 7 1 2 -1.</_>
<_>
4 8 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 7 2 2 -1.</_>
<_>
4 7 1 1 2.</_>
<_>
5 8 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 8 2 6 -1.</_>
<_>
4 11 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 8 9 8 -1.</_>
<_>
4 12 9 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 9 8 2 -1.</_>
<_>
4 9 4 1 2.</_>
<_>
8 10 4 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 10 2 4 -1.</_>
<_>
4 12 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 10 8 1 -1.</_>
<_>
8 10 4 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 11 8 4 -1.</_>
<_>
4 13 8 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
4 12 6 4 -1.</_>
<_>
4 14 6 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 0 6 8 -1.</_>
<_>
5 4 6 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 1 7 2 -1.</_>
<_>
5 2 7 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 1 7 4 -1.</_>
<_>
5 3 7 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 2 4 12 -1.</_>
<_>
7 2 2 12 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 3 1 10 -1.</_>
<_>
5 8 1 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 3 2 11 -1.</_>
<_>
6 3 1 11 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 3 6 2 -1.</_>
<_>
5 3 3 1 2.</_>
<_>
8 4 3 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 3 6 3 -1.</_>
<_>
8 3 3 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 4 4 10 -1.</_>
<_>
5 4 2 5 2.</_>
<_>
7 9 2 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 4 6 12 -1.</_>
<_>
8 4 3 12 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 6 4 4 -1.</_>
<_>
5 6 2 2 2.</_>
<_>
7 8 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 7 1 2 -1.</_>
<_>
5 8 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 7 4 1 -1.</_>
<_>
7 7 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 8 6 3 -1.</_>
<_>
8 8 3 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 8 8 4 -1.</_>
<_>
5 8 4 2 2.</_>
<_>
9 10 4 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 11 2 1 -1.</_>
<_>
6 11 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 11 4 1 -1.</_>
<_>
7 11 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 13 6 2 -1.</_>
<_>
5 14 6 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
5 14 5 2 -1.</_>
<_>
5 15 5 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 0 10 2 -1.</_>
<_>
11 0 5 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 0 10 4 -1.</_>
<_>
6 0 5 2 2.</_>
<_>
11 2 5 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 1 2 2 -1.</_>
<_>
6 2 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 1 10 2 -1.</_>
<_>
6 1 5 1 2.</_>
<_>
11 2 5 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 1 5 6 -1.</_>
<_>
6 4 5 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 3 4 1 -1.</_>
<_>
8 3 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 3 8 3 -1.</_>
<_>
10 3 4 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 4 4 1 -1.</_>
<_>
8 4 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 4 4 2 -1.</_>
<_>
6 4 2 1 2.</_>
<_>
8 5 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 5 2 7 -1.</_>
<_>
7 5 1 7 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 5 2 8 -1.</_>
<_>
7 5 1 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 6 4 4 -1.</_>
<_>
6 6 2 2 2.</_>
<_>
8 8 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 8 6 1 -1.</_>
<_>
9 8 3 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 8 6 2 -1.</_>
<_>
6 8 3 1 2.</_>
<_>
9 9 3 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 11 2 1 -1.</_>
<_>
7 11 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 12 8 4 -1.</_>
<_>
6 12 4 2 2.</_>
<_>
10 14 4 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 13 6 2 -1.</_>
<_>
6 14 6 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 14 3 2 -1.</_>
<_>
6 15 3 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
6 14 5 2 -1.</_>
<_>
6 15 5 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 0 1 2 -1.</_>
<_>
7 1 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 1 4 2 -1.</_>
<_>
7 2 4 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 3 2 2 -1.</_>
<_>
7 3 1 1 2.</_>
<_>
8 4 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 3 2 11 -1.</_>
<_>
8 3 1 11 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 4 1 6 -1.</_>
<_>
7 7 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 5 2 8 -1.</_>
<_>
7 5 1 4 2.</_>
<_>
8 9 1 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 5 4 3 -1.</_>
<_>
9 5 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 6 4 1 -1.</_>
<_>
9 6 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 6 4 4 -1.</_>
<_>
7 8 4 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 7 4 4 -1.</_>
<_>
7 7 2 2 2.</_>
<_>
9 9 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 8 2 4 -1.</_>
<_>
7 8 1 2 2.</_>
<_>
8 10 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 8 9 2 -1.</_>
<_>
10 8 3 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 9 4 5 -1.</_>
<_>
9 9 2 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 10 4 1 -1.</_>
<_>
9 10 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 10 4 2 -1.</_>
<_>
7 10 2 1 2.</_>
<_>
9 11 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 11 2 2 -1.</_>
<_>
8 11 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 12 8 4 -1.</_>
<_>
7 12 4 2 2.</_>
<_>
11 14 4 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
7 13 2 2 -1.</_>
<_>
7 14 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 1 1 2 -1.</_>
<_>
8 2 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 1 4 2 -1.</_>
<_>
8 2 4 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 2 2 12 -1.</_>
<_>
8 2 1 6 2.</_>
<_>
9 8 1 6 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 3 2 2 -1.</_>
<_>
9 3 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 3 2 6 -1.</_>
<_>
8 3 1 3 2.</_>
<_>
9 6 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 3 1 10 -1.</_>
<_>
8 8 1 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 3 8 12 -1.</_>
<_>
8 3 4 6 2.</_>
<_>
12 9 4 6 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 4 4 4 -1.</_>
<_>
8 4 2 2 2.</_>
<_>
10 6 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 6 4 8 -1.</_>
<_>
10 6 2 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
8 8 2 4 -1.</_>
<_>
8 8 1 2 2.</_>
<_>
9 10 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 0 6 2 -1.</_>
<_>
9 1 6 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 1 6 4 -1.</_>
<_>
9 1 3 2 2.</_>
<_>
12 3 3 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 1 4 10 -1.</_>
<_>
9 6 4 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 3 6 10 -1.</_>
<_>
12 3 3 10 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 4 2 6 -1.</_>
<_>
9 7 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 5 4 2 -1.</_>
<_>
9 6 4 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 6 2 2 -1.</_>
<_>
9 7 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 6 4 6 -1.</_>
<_>
9 6 2 3 2.</_>
<_>
11 9 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 7 6 3 -1.</_>
<_>
12 7 3 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 8 4 6 -1.</_>
<_>
9 11 4 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 9 4 4 -1.</_>
<_>
9 11 4 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 10 4 4 -1.</_>
<_>
9 10 2 2 2.</_>
<_>
11 12 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
9 10 4 3 -1.</_>
<_>
11 10 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 0 4 6 -1.</_>
<_>
10 0 2 3 2.</_>
<_>
12 3 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 2 2 2 -1.</_>
<_>
10 3 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 4 4 3 -1.</_>
<_>
12 4 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 5 2 6 -1.</_>
<_>
10 5 1 3 2.</_>
<_>
11 8 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 5 2 2 -1.</_>
<_>
10 6 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 5 2 4 -1.</_>
<_>
10 7 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 6 2 4 -1.</_>
<_>
10 8 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 6 3 4 -1.</_>
<_>
10 8 3 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 7 2 2 -1.</_>
<_>
10 8 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 8 2 2 -1.</_>
<_>
10 9 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 9 1 2 -1.</_>
<_>
10 10 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 11 4 4 -1.</_>
<_>
10 11 2 2 2.</_>
<_>
12 13 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 12 4 1 -1.</_>
<_>
12 12 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 12 2 2 -1.</_>
<_>
10 13 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
10 12 2 4 -1.</_>
<_>
10 14 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 1 2 4 -1.</_>
<_>
11 1 1 2 2.</_>
<_>
12 3 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 2 1 2 -1.</_>
<_>
11 3 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 2 2 5 -1.</_>
<_>
12 2 1 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 2 2 4 -1.</_>
<_>
11 4 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 2 4 4 -1.</_>
<_>
11 2 2 2 2.</_>
<_>
13 4 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 3 2 2 -1.</_>
<_>
11 3 1 1 2.</_>
<_>
12 4 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 3 2 4 -1.</_>
<_>
11 3 1 2 2.</_>
<_>
12 5 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 3 4 4 -1.</_>
<_>
11 3 2 2 2.</_>
<_>
13 5 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 4 2 2 -1.</_>
<_>
11 4 1 1 2.</_>
<_>
12 5 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 4 4 2 -1.</_>
<_>
13 4 2 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 4 4 8 -1.</_>
<_>
13 4 2 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 5 1 4 -1.</_>
<_>
11 7 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 5 4 5 -1.</_>
<_>
13 5 2 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 6 3 2 -1.</_>
<_>
11 7 3 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 7 1 2 -1.</_>
<_>
11 8 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 7 2 6 -1.</_>
<_>
11 7 1 3 2.</_>
<_>
12 10 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 8 2 6 -1.</_>
<_>
11 8 1 3 2.</_>
<_>
12 11 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 8 2 2 -1.</_>
<_>
11 9 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 9 1 2 -1.</_>
<_>
11 10 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 9 2 5 -1.</_>
<_>
12 9 1 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 9 4 6 -1.</_>
<_>
11 9 2 3 2.</_>
<_>
13 12 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
11 10 2 3 -1.</_>
<_>
12 10 1 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 2 1 12 -1.</_>
<_>
12 6 1 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 2 4 6 -1.</_>
<_>
12 2 2 3 2.</_>
<_>
14 5 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 3 3 1 -1.</_>
<_>
13 3 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 3 2 4 -1.</_>
<_>
12 3 1 2 2.</_>
<_>
13 5 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 3 2 9 -1.</_>
<_>
13 3 1 9 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 4 2 2 -1.</_>
<_>
12 4 1 1 2.</_>
<_>
13 5 1 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 4 2 5 -1.</_>
<_>
13 4 1 5 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 4 2 8 -1.</_>
<_>
13 4 1 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 4 4 3 -1.</_>
<_>
14 4 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 6 4 3 -1.</_>
<_>
14 6 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 8 2 4 -1.</_>
<_>
13 8 1 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 8 4 4 -1.</_>
<_>
14 8 2 4 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
12 10 2 2 -1.</_>
<_>
12 11 2 1 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
13 0 2 14 -1.</_>
<_>
14 0 1 14 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
13 2 2 6 -1.</_>
<_>
13 5 2 3 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
13 4 2 10 -1.</_>
<_>
14 4 1 10 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
13 8 2 2 -1.</_>
<_>
14 8 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
14 0 2 15 -1.</_>
<_>
15 0 1 15 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
14 1 2 15 -1.</_>
<_>
15 1 1 15 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
14 3 2 8 -1.</_>
<_>
15 3 1 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
14 3 2 12 -1.</_>
<_>
15 3 1 12 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
14 5 2 8 -1.</_>
<_>
15 5 1 8 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
14 10 2 2 -1.</_>
<_>
15 10 1 2 2.</_></rects>
<tilted>0</tilted></_>
<_>
<rects>
<_>
14 14 1 2 -1.</_>
<_>
14 15 1 1 2.</_></rects>
<tilted>0</tilted></_></features></cascade>
</opencv_storage>
