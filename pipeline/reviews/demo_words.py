"""The demo's planted vocabularies: plain dictionary forms, no word in two of them."""

FACTOR_WORDS = {
    "taste": """taste flavor sweet bitter sour salty spicy bland tangy tart savory aftertaste texture crunchy
        chewy creamy smooth rich mild intense subtle aroma smell scent zesty smoky juicy tender crisp moist
        gritty chalky mellow pungent fragrant palate tongue hint sweetness bitterness""",
    "price": """price cost cheap expensive bargain discount coupon dollar cent sale budget value money afford
        pay spend deal bulk wholesale retail markup rebate wallet cash fee tax receipt invoice subscription
        supermarket grocery competitor economical thrifty costly penny expense cashier clearance voucher""",
    "delivery": """delivery courier driver truck doorstep porch mailbox postage warehouse shipment transit
        delay arrive dispatch parcel freight carrier seller vendor depot route schedule overnight express
        weekend deadline address postman van prompt speedy slow arrival notification email sender airmail
        doorbell neighbor mail""",
    "packaging": """box bag carton wrapper lid seal jar bottle pouch zipper cardboard plastic foil tape dent
        leak crush tear crack spill container tin cap cork sleeve bubble foam airtight sturdy flimsy
        puncture tub canister glass staple glue flap crate nozzle cellophane""",
    "nutrition": """calorie protein fiber vitamin sodium fat carbohydrate cholesterol mineral calcium iron
        potassium magnesium zinc diet nutrient nutrition organic vegan gluten allergy additive preservative
        ingredient gram diabetic doctor health digestion metabolism insulin antioxidant supplement enzyme
        lactose wholesome weight fitness glucose dietitian""",
}

PRODUCT_WORDS = {
    "coffee": """coffee espresso roast bean brew grinder latte cappuccino mocha decaf caffeine barista pod
        mug carafe filter drip arabica robusta crema percolator froth cafe hazelnut roaster plunger thermos
        macchiato americano java sumatra kona colombian ethiopian tamper burr machine lungo brewer
        plantation""",
    "tea": """tea teapot kettle steep infuser oolong chai matcha chamomile jasmine peppermint hibiscus rooibos
        bergamot herbal leaf sencha darjeeling assam ceylon lemongrass ginger lavender strainer saucer teacup
        sachet infusion blossom petal ginseng spearmint lemon honey cardamom licorice nettle fennel samovar
        tisane""",
    "pet food": """dog cat puppy kitten kibble vet paw tail fur bone biscuit rawhide terrier beagle poodle
        spaniel collie retriever tabby feline canine litter leash kennel breed bark purr whisker hairball
        salmon lamb venison liver gravy pellet collar flea pet catnip hound""",
    "snacks": """chip pretzel popcorn cracker nacho tortilla potato salsa dip cheddar barbecue ranch jalapeno
        vinegar almond cashew peanut pistachio walnut pecan raisin granola jerky seaweed snack lunchbox
        picnic movie party kernel corn sunflower sesame wasabi pickle onion guacamole hummus plantain
        munch""",
    "baking": """flour dough yeast oven bake cake muffin pancake waffle bread loaf batter cookie brownie pie
        crust pastry scone cupcake cocoa vanilla cinnamon nutmeg butter egg whisk knead recipe skillet
        griddle spatula mixer syrup molasses cornstarch gelatin custard bagel sourdough apron""",
}
